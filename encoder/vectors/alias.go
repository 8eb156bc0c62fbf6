package vectors

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// An aliasTable draws from a distribution with one look at memory (Walker's method).
type aliasTable []struct {
	own   uint32 // the cell's chance to give its own number, out of 2³²
	other int32
}

// newAliasTable overwrites the weights.
func newAliasTable(weights []float64) aliasTable {
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	cells := make(aliasTable, len(weights))
	var light, heavy []int32
	for i, weight := range weights {
		if cells[i].other = int32(i); weight < 1 {
			light = append(light, int32(i))
		} else {
			heavy = append(heavy, int32(i))
		}
	}
	for ; len(light) > 0 && len(heavy) > 0; light = light[1:] {
		small, large := light[0], heavy[0]
		cells[small].own, cells[small].other = uint32(weights[small]*math.MaxUint32), large
		if weights[large] -= 1 - weights[small]; weights[large] < 1 {
			light, heavy = append(light, large), heavy[1:]
		}
	}
	return cells
}

func (t aliasTable) draw(random uint64) int32 {
	i := int32(random >> 32 * uint64(len(t)) >> 32)
	cell := t[i]
	if uint32(random) >= cell.own {
		i = cell.other
	}
	return i
}
