package kernel

// bfloat16 is the upper half of a float32, held here in a uint16.

import "math"

func widen(x uint16) float32 { return math.Float32frombits(uint32(x) << 16) }

// narrow rounds to nearest, ties to even.
func narrow(x float32) uint16 {
	bits := math.Float32bits(x)
	return uint16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Widen converts bfloat16 to float32.
func Widen(dst []float32, x []uint16) {
	dst = dst[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.widen(&dst[0], &x[0], i)
	}
	for ; i < len(x); i++ {
		dst[i] = widen(x[i])
	}
}

// Narrow converts float32 to bfloat16.
func Narrow(dst []uint16, x []float32) {
	dst = dst[:len(x)]
	i := whole(len(x))
	if i > 0 {
		active.narrow(&dst[0], &x[0], i)
	}
	for ; i < len(x); i++ {
		dst[i] = narrow(x[i])
	}
}

// HalfSquares returns the sum of the squares of bfloat16 values.
func HalfSquares(x []uint16) (sum float32) {
	i := whole(len(x))
	if i > 0 {
		sum = active.halfSquares(&x[0], i)
	}
	for _, v := range x[i:] {
		sum += widen(v) * widen(v)
	}
	return sum
}
