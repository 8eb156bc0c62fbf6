package kernel

import (
	"math"
	"slices"
)

// LayerNorm brings x to mean 0 and variance 1, then multiplies by gain and adds bias.
func LayerNorm(x, gain, bias []float32, epsilon float32) {
	gain, bias = gain[:len(x)], bias[:len(x)]
	n := float32(len(x))
	Affine(x, x, 1, -Sum(x)/n)
	scale := float32(1 / math.Sqrt(float64(Dot(x, x)/n+epsilon)))
	i := whole(len(x))
	if i > 0 {
		active.rescale(&x[0], &gain[0], &bias[0], i, scale)
	}
	for ; i < len(x); i++ {
		x[i] = x[i]*scale*gain[i] + bias[i]
	}
}

// Softmax replaces x by the softmax of scale·x, for a positive scale, and
// returns the log of the sum that it divided by.
func Softmax(x []float32, scale float32) (logSum float32) {
	_, top := Bounds(x)
	sum := expSum(x, scale, -top*scale)
	Affine(x, x, 1/sum, 0)
	return float32(math.Log(float64(sum))) + top*scale
}

// SoftmaxRows is Softmax for each row, and overwrites the rows' padding. It takes several
// rows through each stage, since a short row alone would wait on its own sum.
func SoftmaxRows(m Matrix, scale float32) {
	var totals [16]float32
	width := Aligned(m.Cols)
	for first := 0; first < m.Rows; first += len(totals) {
		totals := totals[:min(len(totals), m.Rows-first)]
		row := func(i int) []float32 { return m.Data[(first+i)*m.Stride:][:width] }
		for i := range totals {
			copy(row(i)[m.Cols:], lowest)
		}
		for i := range totals {
			_, totals[i] = Bounds(row(i))
		}
		for i, top := range totals {
			totals[i] = expSum(row(i), scale, -top*scale)
		}
		for i, sum := range totals {
			Affine(row(i), row(i), 1/sum, 0)
		}
	}
}

var lowest = slices.Repeat([]float32{-math.MaxFloat32}, Align)

// expSum replaces x by exp(scale·x + shift), and returns the sum.
func expSum(x []float32, scale, shift float32) (sum float32) {
	i := whole(len(x))
	if i > 0 {
		sum = active.expSum(&x[0], i, scale, shift)
	}
	for ; i < len(x); i++ {
		x[i] = float32(math.Exp(float64(x[i]*scale + shift)))
		sum += x[i]
	}
	return sum
}

// GELU replaces each value by x·Φ(x).
func GELU(x []float32) { gelu(x, active.gelu) }

// RoughGELU is GELU to within 3e-4, which is far finer than int8, in a third of the time.
func RoughGELU(x []float32) { gelu(x, active.roughGELU) }

func gelu(x []float32, vectors func(*float32, int)) {
	i := whole(len(x))
	if i > 0 {
		vectors(&x[0], i)
	}
	for ; i < len(x); i++ {
		x[i] *= float32(math.Erfc(-float64(x[i])/math.Sqrt2) / 2)
	}
}

// LSTMCell advances cell and sets hidden. gates holds, before their
// activations and in PyTorch's order, the input, forget, update and output gates.
func LSTMCell(hidden, cell, gates []float32) {
	n := len(hidden)
	cell = cell[:n]
	input, forget, update, output := gates[:n], gates[n:2*n], gates[2*n:3*n], gates[3*n:4*n]
	i := whole(n)
	if i > 0 {
		active.lstmCell(&hidden[0], &cell[0], &input[0], &forget[0], &update[0], &output[0], i)
	}
	sigmoid := func(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
	tanh := func(x float32) float32 { return 2*sigmoid(2*x) - 1 }
	for ; i < n; i++ {
		cell[i] = sigmoid(forget[i])*cell[i] + sigmoid(input[i])*tanh(update[i])
		hidden[i] = sigmoid(output[i]) * tanh(cell[i])
	}
}
