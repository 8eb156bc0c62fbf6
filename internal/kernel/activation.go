package kernel

import "math"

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
	shift := -top * scale
	var sum float32
	i := whole(len(x))
	if i > 0 {
		sum = active.expSum(&x[0], i, scale, shift)
	}
	for ; i < len(x); i++ {
		x[i] = float32(math.Exp(float64(x[i]*scale + shift)))
		sum += x[i]
	}
	Affine(x, x, 1/sum, 0)
	return float32(math.Log(float64(sum))) - shift
}

// GELU replaces each value by x·Φ(x).
func GELU(x []float32) {
	i := whole(len(x))
	if i > 0 {
		active.gelu(&x[0], i)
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
