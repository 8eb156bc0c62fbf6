//go:build libtorch

package torch

// Drawing a random number for each activation costs more than the layers around
// it, so a mask is a stretch of one long mask, from a random start. The starts
// come from the step's seed, which makes dropout the same after a resume.

import (
	"math/rand/v2"
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
)

const maskStarts = 1 << 20

type maskKey struct {
	rate float64
	kind kind
}

type maskPool struct {
	tensor tensor
	length int
}

func (g *graph) mask(rate float64, k kind, shape ...int) tensor {
	n, key := elements(shape), maskKey{rate, k}
	if g.masks[key].length < maskStarts+n {
		// A longer pool begins as the shorter one did.
		rng, values := rand.New(rand.NewPCG(uint64(rate*1e6), 1)), make([]float32, maskStarts+2*n)
		for i := range values {
			if rng.Float64() >= rate {
				values[i] = float32(1 / (1 - rate))
			}
		}
		g.masks[key] = maskPool{g.kept.own(g.s.upload(values, k, len(values))), len(values)}
	}
	return g.s.reshape(g.s.narrow(g.masks[key].tensor, g.rng.IntN(maskStarts), n), shape...)
}

// drop is dropout of a tensor with the given shape.
func (g *graph) drop(x tensor, rate float64, shape ...int) tensor {
	if g.rng == nil || rate == 0 {
		return x
	}
	return g.s.binary(lib.AtgMul, x, g.mask(rate, lib.AtScalarType(x), shape...))
}

func (g *graph) Dropout(x encoder.Value, rate float64, groups []int32) encoder.Value {
	return g.dropGroups(x, rate, groups, g.get(x).cols)
}

func (g *graph) DropRows(x encoder.Value, rate float64, groups []int32) encoder.Value {
	return g.dropGroups(x, rate, groups, 1)
}

func (g *graph) dropGroups(x encoder.Value, rate float64, groups []int32, maskWidth int) encoder.Value {
	v := g.get(x)
	if g.rng == nil || rate == 0 {
		return x
	}
	if groups == nil {
		return g.put(g.drop(v.tensor, rate, padded(v.rows), maskWidth), v.rows, v.cols)
	}
	mask := g.s.selectRows(g.mask(rate, g.s.kind, int(slices.Max(groups))+1, maskWidth), padIndexes(groups))
	return g.put(g.s.binary(lib.AtgMul, v.tensor, mask), v.rows, v.cols)
}
