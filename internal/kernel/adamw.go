package kernel

import "math"

// AdamW is the constants of one update, with the bias corrections folded in.
// The update reads and writes each array once, since memory is what limits it.
type AdamW struct {
	Scale                float32 // on the gradient
	MeanRate, SquareRate float32 // 1-β₁ and 1-β₂
	Step, Epsilon        float32 // Step is negative
	Keep                 float32 // what weight decay leaves
}

func (a *AdamW) one(weight, mean, square *float32, grad float32) {
	grad *= a.Scale
	*mean += (grad - *mean) * a.MeanRate
	*square += (grad*grad - *square) * a.SquareRate
	*weight = *weight*a.Keep + *mean/(float32(math.Sqrt(float64(*square)))+a.Epsilon)*a.Step
}

// Update moves the weights and their two moments by the gradient.
func (a *AdamW) Update(weight, mean, square, grad []float32) {
	n := len(grad)
	weight, mean, square = weight[:n], mean[:n], square[:n]
	i := whole(n)
	if i > 0 {
		active.adamW(&weight[0], &mean[0], &square[0], &grad[0], i, a.Scale, a.MeanRate, a.SquareRate, a.Step, a.Epsilon, a.Keep)
	}
	for ; i < n; i++ {
		a.one(&weight[i], &mean[i], &square[i], grad[i])
	}
}

// UpdateHalves is Update for a bfloat16 gradient. It also writes the new weights, rounded to bfloat16.
func (a *AdamW) UpdateHalves(weight, mean, square []float32, grad, rounded []uint16) {
	n := len(grad)
	weight, mean, square, rounded = weight[:n], mean[:n], square[:n], rounded[:n]
	i := whole(n)
	if i > 0 {
		active.adamWHalves(&weight[0], &mean[0], &square[0], &grad[0], &rounded[0], i,
			a.Scale, a.MeanRate, a.SquareRate, a.Step, a.Epsilon, a.Keep)
	}
	for ; i < n; i++ {
		a.one(&weight[i], &mean[i], &square[i], widen(grad[i]))
		rounded[i] = narrow(weight[i])
	}
}
