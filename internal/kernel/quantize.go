package kernel

import "math"

// Quantized is activations in int8. Each row has its own scale and centre, so
// its result does not depend on the rows beside it.
type Quantized struct {
	rows, stride int
	values       []int8
	scales       []float32 // [row][scale, centre]
}

// Resize makes room for a matrix, reusing q's memory.
func (q *Quantized) Resize(rows, cols int) {
	q.rows, q.stride = rows, Aligned(cols)
	if n := rows * q.stride; cap(q.values) < n {
		q.values = lineAligned[int8](n)
	}
	if cap(q.scales) < 2*rows {
		q.scales = make([]float32, 2*rows)
	}
	q.values, q.scales = q.values[:rows*q.stride], q.scales[:2*rows]
}

// SetRow quantises x, spreading the range from its lowest to its highest value over ±127.
func (q *Quantized) SetRow(row int, x []float32) {
	low, high := Bounds(x)
	centre, step := (low+high)/2, max((high-low)/254, 1e-30)
	q.scales[2*row], q.scales[2*row+1] = step, centre
	dst, scale := q.values[row*q.stride:][:len(x)], 1/step
	i := whole(len(x))
	if i > 0 {
		active.quantize(&dst[0], &x[0], i, scale, centre)
	}
	for ; i < len(x); i++ {
		dst[i] = int8(math.RoundToEven(float64(max(-127, min((x[i]-centre)*scale, 127)))))
		if active.unsigned {
			dst[i] ^= -128
		}
	}
}
