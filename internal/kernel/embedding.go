package kernel

// The steps that train word vectors, in which each side of a dot product is the other's gradient.

import "math"

// CrossAdd adds scale·row to dst, and then scale·x to row.
func CrossAdd(dst, row, x []float32, scale float32) {
	dst, row = dst[:len(x)], row[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.crossAdd(&dst[0], &row[0], &x[0], i, scale)
	}
	for ; i < len(x); i++ {
		dst[i] += scale * row[i]
		row[i] += scale * x[i]
	}
}

// AdaGradPair moves x by scale·y and y by scale·x, each value over the root of
// its sum of earlier squared steps, and adds to those sums.
func AdaGradPair(x, y, xSquares, ySquares []float32, scale float32) {
	y, xSquares, ySquares = y[:len(x)], xSquares[:len(x)], ySquares[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.adaGradPair(&x[0], &y[0], &xSquares[0], &ySquares[0], i, scale)
	}
	for ; i < len(x); i++ {
		xStep, yStep := scale*y[i], scale*x[i]
		x[i] += xStep / float32(math.Sqrt(float64(xSquares[i])))
		y[i] += yStep / float32(math.Sqrt(float64(ySquares[i])))
		xSquares[i] += xStep * xStep
		ySquares[i] += yStep * yStep
	}
}
