package kernel

// AVX2 sums two neighbouring products in 16 bits. With activations up to 255,
// that is exact while the two weights' sum is within ±pairLimit.
const pairLimit = 128

func pastLimit(sum int32) bool { return sum < -pairLimit || sum > pairLimit }

// WeightScale returns the step for rounding a row of weights to int8. It keeps
// the pairs within the limit, which costs under half a bit of a typical row.
func WeightScale(row []float32) float32 {
	low, high := Bounds(row)
	for i := 1; i < len(row); i += 2 {
		if sum := row[i-1] + row[i]; sum < low {
			low = sum
		} else if sum > high {
			high = sum
		}
	}
	return max(-low, high, 1e-30) / (pairLimit - 1) // rounding may add one
}

// An excess is a weight that was taken out of a pair past the limit.
type excess struct {
	column, input int32
	weight        float32
}

// trim moves to the layer's excess what it must of four weights, from the given input on, and returns their sum.
func (l *Linear) trim(group []int8, output, input int, scale float32) (moved int32) {
	for i := 0; i < len(group); i += 2 {
		if pastLimit(int32(group[i]) + int32(group[i+1])) {
			panel := &l.excess[output/active.panel]
			*panel = append(*panel, excess{int32(output % active.panel), int32(input + i), scale * float32(group[i])})
			moved, group[i] = moved+int32(group[i]), 0
		}
	}
	return moved
}

func addExcess(dst Matrix, x *Quantized, weights []excess) {
	if len(weights) == 0 {
		return
	}
	for row := range x.rows {
		sums, values, step := dst.Row(row), x.values[row*x.stride:], x.scales[2*row]
		for _, e := range weights {
			sums[e.column] += e.weight * step * float32(values[e.input]^-128)
		}
	}
}
