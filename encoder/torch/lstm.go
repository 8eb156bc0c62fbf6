//go:build libtorch

package torch

import (
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
)

// LSTM lays the sequences side by side for libtorch's fused layer. Each starts
// at step 0, backwards if need be, so the padding comes last and affects nothing.
func (g *graph) LSTM(x encoder.Value, lengths []int, layer encoder.LSTM) encoder.Value {
	s, in := g.s, g.get(x)
	size, count, steps := g.weights[layer.Name+".hidden.weight"].Shape[1], len(lengths), slices.Max(lengths)
	byStep, back := make([]int32, steps*count), make([]int32, in.rows)
	start := 0
	for i, n := range lengths {
		for step := range n {
			row := start + step
			if layer.Reverse {
				row = start + n - 1 - step
			}
			byStep[step*count+i], back[row] = int32(row), int32(step*count+i)
		}
		start += n
	}
	sequences := s.reshape(s.selectRows(in.tensor, byStep), steps, count, in.cols)
	weights := []tensor{
		g.parameter(layer.Name + ".input.weight"),
		g.drop(g.parameter(layer.Name+".hidden.weight"), layer.DropConnect, 4*size, size),
		g.parameter(layer.Name + ".input.bias"),
		s.zeros(s.kind, 4*size), // libtorch has two biases, which only add up
	}
	if !s.onHost {
		sequences, weights = s.convert(sequences, float32Kind), forCuDNN(s, weights, in.cols, size)
	}
	state := s.split(s.upload(layer.State, lib.AtScalarType(sequences), 2, count, size), 0, 1, 1)
	training := int32(0)
	if g.rng != nil {
		training = 1
	}
	outputs := s.call(func(out *tensor) { lib.AtgLstm(out, sequences, state, 2, weights, 4, 1, 1, 0, training, 0, 0) })
	hidden, cell := s.out[1], s.out[2]
	s.owned = append(s.owned, hidden, cell)
	if layer.State != nil {
		s.download(s.download(layer.State[:0], hidden, count*size), cell, count*size)
	}
	return g.gather(s.reshape(s.convert(outputs, s.kind), steps*count, size), back, size)
}

// forCuDNN returns an LSTM's weights in one block, without which libtorch warns at every
// call, and in float32, since libtorch 2.1 has no LSTM in bfloat16 for a GPU.
func forCuDNN(s *scope, weights []tensor, inputs, size int) []tensor {
	sizes := []int{4 * size * inputs, 4 * size * size, 4 * size, 4 * size}
	parts := s.split(s.convert(s.join(weights, sizes), float32Kind), 0, sizes...)
	parts[0], parts[1] = s.reshape(parts[0], 4*size, inputs), s.reshape(parts[1], 4*size, size)
	return parts
}
