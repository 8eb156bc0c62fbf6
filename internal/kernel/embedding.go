package kernel

// The steps that train word vectors, in which each side of a dot product is the other's gradient.

import "math"

// Prefetch asks the processor to bring x into its cache, and does not wait.
func Prefetch(x []float32) {
	if n := whole(len(x)); n > 0 {
		active.prefetch(&x[0], n)
	}
}

// CrossAdd moves x by scale·y and y by scale·x.
func CrossAdd(x, y []float32, scale float32) {
	y = y[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.crossAdd(&x[0], &y[0], i, scale)
	}
	for ; i < len(x); i++ {
		x[i], y[i] = x[i]+scale*y[i], y[i]+scale*x[i]
	}
}

// AdaGradPair is CrossAdd with each value's step divided by the root of the sum
// of its earlier squared steps. It adds to those sums.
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
