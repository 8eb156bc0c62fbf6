package encoder

// The State of a table with FewRows. Half of a multilingual transformer is its
// table of pieces, which the best epoch and each checkpoint would otherwise copy whole.

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"unsafe"
)

type rowChanges struct {
	first    []float32 // each used row as it was before training, in order of first use
	checksum Tensor    // of the whole table then, which tells one run's checkpoint from another's
}

func newRowChanges(table []float32) *rowChanges {
	digest := crc32.NewIEEE()
	digest.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), 4*len(table)))
	return &rowChanges{checksum: Blob(digest.Sum(nil))}
}

// changedRows returns each used row after its number, whose bits pass for a float's.
func (p *Parameter) changedRows() Tensor {
	t := p.table
	values := make([]float32, 0, len(t.used)*(1+t.width))
	for _, row := range t.used {
		values = append(append(values, math.Float32frombits(uint32(row))), p.row(row)...)
	}
	return Tensor{Shape: []int{len(values)}, Floats: values}
}

func (p *Parameter) undoChanges() {
	for i, row := range p.table.used {
		copy(p.row(row), p.changes.first[i*p.table.width:])
	}
}

func (p *Parameter) redoChanges(state Weights) error {
	t := p.table
	changed, found := state[p.name]
	if !found {
		return fmt.Errorf("the state has no %s", p.name)
	}
	for values := range slices.Chunk(changed.Floats, 1+t.width) {
		row := math.Float32bits(values[0])
		if len(values) != 1+t.width || uint64(row) >= uint64(len(t.places)) {
			return fmt.Errorf("the state's rows do not fit %s", p.name)
		}
		if t.places[row].moments == 0 {
			p.addMoments(int32(row))
		}
		copy(p.row(int32(row)), values[1:])
	}
	return nil
}
