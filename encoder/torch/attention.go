//go:build libtorch

package torch

// A small product costs libtorch more to start than to compute, so attention
// pads sequences of like length into batches. The other layers see no padding.

import (
	"math"

	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
	"persner/encoder/internal/packed"
)

// A batch is sequences that are padded to one length.
type batch struct {
	sequences []int
	length    int
}

// batchesOf takes the longest first, and adds shorter ones while their padding is cheaper than a batch.
func (b *backend) batchesOf(lengths []int) []batch {
	weightsPerBatch := 2500 // as many attention weights of a head take as long as starting a batch
	if !b.onHost {
		weightsPerBatch *= 50
	}
	var batches []batch
	longest := 0
	for _, i := range packed.LongestFirst(lengths) {
		if n := padded(lengths[i]); longest == 0 || longest*longest-n*n > weightsPerBatch {
			batches, longest = append(batches, batch{length: n}), n
		}
		last := &batches[len(batches)-1]
		last.sequences = append(last.sequences, i)
	}
	return batches
}

func (g *graph) Attention(qkv encoder.Value, lengths []int, heads int, dropout float64) encoder.Value {
	s, in := g.s, g.get(qkv)
	batches, starts := s.batchesOf(lengths), packed.Starts(lengths)
	var spread []int32 // the packed row of each padded one
	gathered, sizes := make([]int32, in.rows), make([]int, len(batches))
	for i, b := range batches {
		sizes[i] = len(b.sequences) * b.length
		for _, sequence := range b.sequences {
			for position := range b.length {
				row := starts[sequence] + min(position, lengths[sequence]-1)
				if position < lengths[sequence] {
					gathered[row] = int32(len(spread))
				}
				spread = append(spread, int32(row))
			}
		}
	}
	width := in.cols / 3
	parts := s.split(s.selectRows(in.tensor, spread), 0, sizes...)
	for i, b := range batches {
		parts[i] = g.attend(parts[i], b, lengths, heads, width/heads, dropout)
	}
	return g.gather(s.cat(0, parts...), gathered, width)
}

func (g *graph) attend(qkv tensor, b batch, lengths []int, heads, size int, dropout float64) tensor {
	s, count, n := g.s, len(b.sequences), b.length
	byHead := s.split(s.transpose(s.reshape(qkv, count, n, 3*heads, size), 1, 2), 1, heads, heads, heads)
	for i := range byHead {
		byHead[i] = s.reshape(byHead[i], count*heads, n, size)
	}
	queries, keys, values := byHead[0], byHead[1], byHead[2]

	const unseen = -1e9
	mask := make([]float32, count*heads*n)
	for i := range mask {
		if i%n >= lengths[b.sequences[i/n/heads]] {
			mask[i] = unseen
		}
	}
	// In place: for long sequences, copies would leave holes in the heap that glibc cannot fill again.
	scores := s.withScalar(lib.AtgMulScalar_, s.binary(lib.AtgBmm, queries, s.transpose(keys, 1, 2)), 1/math.Sqrt(float64(size)))
	scores = s.binary(lib.AtgAdd_, scores, s.upload(mask, s.kind, count*heads, 1, n))
	weights := s.call(func(out *tensor) { lib.AtgSoftmax(out, scores, 2, s.kind) })
	mixed := s.binary(lib.AtgBmm, g.drop(weights, dropout, count*heads, n, n), values)
	return s.reshape(s.transpose(s.reshape(mixed, count, heads, n, size), 1, 2), count*n, heads*size)
}
