package kernel

import "math"

// AddScaled adds scale·x to dst.
func AddScaled(dst, x []float32, scale float32) {
	dst = dst[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.addScaled(&dst[0], &x[0], i, scale)
	}
	for ; i < len(x); i++ {
		dst[i] += scale * x[i]
	}
}

// Affine sets dst to scale·x + shift. They may be one slice.
func Affine(dst, x []float32, scale, shift float32) {
	dst = dst[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.affine(&dst[0], &x[0], i, scale, shift)
	}
	for ; i < len(x); i++ {
		dst[i] = scale*x[i] + shift
	}
}

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float32) (sum float32) {
	y = y[:len(x)]
	i := whole(len(x))
	if i > 0 {
		sum = active.dot(&x[0], &y[0], i)
	}
	for ; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// Sum returns Σ x[i].
func Sum(x []float32) (sum float32) {
	i := whole(len(x))
	if i > 0 {
		sum = active.sum(&x[0], i)
	}
	for _, v := range x[i:] {
		sum += v
	}
	return sum
}

// Bounds returns the lowest and the highest value: +Inf and -Inf if there is none.
func Bounds(x []float32) (low, high float32) {
	low, high = float32(math.Inf(1)), float32(math.Inf(-1))
	i := whole(len(x))
	if i > 0 {
		low, high = active.bounds(&x[0], i)
	}
	for _, v := range x[i:] {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

// SumRows adds to dst the given rows of a table whose width is len(dst), a multiple of Align.
func SumRows(dst, table []float32, rows []int32) {
	width := len(dst)
	if whole(Align) == 0 || len(rows) == 0 {
		for _, row := range rows {
			AddScaled(dst, table[int(row)*width:][:width], 1)
		}
		return
	}
	for _, row := range rows {
		_ = table[int(row)*width:][width-1]
	}
	for column := 0; column < width; column += Align {
		active.sumRows(&dst[column:][:Align:Align][0], &table[column], &rows[0], len(rows), 4*width)
	}
}
