package cpu

// Self-attention in float32, one head of one sequence at a time: O(length²·width).

import (
	"math"
	"sync"

	"persner/encoder"
	"persner/encoder/internal/packed"
	"persner/internal/kernel"
)

var headScratch = sync.Pool{New: func() any { return new([]float32) }}

func (g *graph) Attention(qkv encoder.Value, lengths []int, heads int, _ float64) encoder.Value {
	in := g.matrix(qkv)
	width := in.Cols / 3
	size := width / heads
	v, out := g.alloc(in.Rows, width)
	starts := packed.Starts(lengths)
	g.team.each(len(lengths)*heads, func(part int) {
		start, n, col := starts[part/heads], lengths[part/heads], part%heads*size
		attend(out.View(start, col, n, size), in.View(start, col, n, size), in.View(start, width+col, n, size), in.View(start, 2*width+col, n, size))
	})
	return v
}

func attend(out, queries, keys, values kernel.Matrix) {
	n, size := queries.Rows, queries.Cols
	scratch := headScratch.Get().(*[]float32)
	defer headScratch.Put(scratch)
	if need := kernel.Aligned(n) * (kernel.Aligned(n) + 3*kernel.Aligned(size)); len(*scratch) < need {
		*scratch = kernel.Floats(need)
	}
	free := *scratch
	carve := func(rows, cols int) kernel.Matrix {
		m := kernel.Matrix{Data: free, Rows: rows, Cols: cols, Stride: kernel.Aligned(cols)}
		free = free[rows*m.Stride:]
		return m
	}

	transposed, weights := carve(size, n), carve(n, n)
	kernel.Transpose(transposed, keys)
	kernel.Multiply(weights, queries, transposed)
	kernel.SoftmaxRows(weights, float32(1/math.Sqrt(float64(size))))
	if size%kernel.Align == 0 {
		kernel.Multiply(out, weights, values)
		return
	}
	// A product works in whole vectors, which would reach into the next head.
	alone, result := carve(n, size), carve(n, size)
	for row := range n {
		copy(alone.Row(row), values.Row(row))
	}
	kernel.Multiply(result, weights, alone)
	for row := range n {
		copy(out.Row(row), result.Row(row))
	}
}
