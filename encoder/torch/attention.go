//go:build libtorch

package torch

import (
	"math"
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
)

// Attention takes one sequence at a time, so it needs no padding and no mask.
func (g *graph) Attention(qkv encoder.Value, lengths []int, heads int, dropout float64) encoder.Value {
	s, in := g.s, g.get(qkv)
	width := in.cols / 3
	size, padding := width/heads, padded(in.rows)-in.rows
	parts := s.split(in.tensor, 0, append(slices.Clone(lengths), padding)...)
	for i, n := range lengths {
		byHead := s.split(s.transpose(s.reshape(parts[i], n, 3*heads, size), 0, 1), 0, heads, heads, heads)
		queries, keys, values := byHead[0], byHead[1], byHead[2]
		scores := s.times(s.binary(lib.AtgBmm, queries, s.transpose(keys, 1, 2)), 1/math.Sqrt(float64(size)))
		weights := s.call(func(out *tensor) { lib.AtgSoftmax(out, scores, 2, s.kind) })
		mixed := s.binary(lib.AtgBmm, g.drop(weights, dropout, heads, n, n), values)
		parts[i] = s.transpose(mixed, 0, 1)
	}
	parts[len(lengths)] = s.zeros(s.kind, padding, heads, size)
	return g.put(s.reshape(s.cat(0, parts...), padded(in.rows), width), in.rows, width)
}
