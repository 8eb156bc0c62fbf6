package main

// Elementary functions of a vector, to about 2e-7.

import "math"

func (t target) float(x float64) vec { return t.constant(math.Float32bits(float32(x))) }

// fma returns a·b + c.
func (t target) fma(a, b, c vec) vec {
	sum := t.unary(clone, c)
	t.mulAdd(sum, a, b)
	return sum
}

// polynomial takes the coefficients from the highest power down.
func (t target) polynomial(x vec, coefficients ...float64) vec {
	sum := t.float(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = t.fma(sum, x, t.float(c))
	}
	return sum
}

// exp is 2ⁿ·exp(r) with |r| ≤ ln 2 / 2. It stops at exp(±60), so that what is
// made from it stays clear of the slow subnormal numbers.
func (t target) exp(x vec) vec {
	const ln2High = 355.0 / 512 // has few bits, so its product with n is exact
	r := t.binary(minimum, t.binary(maximum, x, t.float(-60)), t.float(60))
	n := t.unary(roundToInt, t.binary(mul, r, t.float(math.Log2E)))
	whole := t.unary(intToFloat, n)
	t.mulAdd(r, whole, t.float(-ln2High))
	t.mulAdd(r, whole, t.float(ln2High-math.Ln2))
	return t.binary(addInts, t.polynomial(r, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 0.5, 1, 1), t.shift(n, 23))
}

// sigmoid returns k / (1 + exp(-k·x)).
func (t target) sigmoid(x vec, k float64) vec {
	return t.binary(div, t.float(k), t.binary(add, t.exp(t.binary(mul, x, t.float(-k))), t.float(1)))
}

func (t target) tanh(x vec) vec { return t.binary(sub, t.sigmoid(x, 2), t.float(1)) }

// gelu is max(x, 0) - |x|·erfc(|x|/√2)/2, with Abramowitz and Stegun's formula 7.1.26 for erfc.
func (t target) gelu(x vec) vec {
	size := t.binary(and, x, t.constant(math.MaxInt32))
	u := t.binary(div, t.float(1), t.fma(size, t.float(0.3275911/math.Sqrt2), t.float(1)))
	tail := t.binary(mul, u, t.polynomial(u, -1.061405429/2, 1.453152027/2, -1.421413741/2, 0.284496736/2, -0.254829592/2))
	bell := t.exp(t.binary(mul, t.binary(mul, x, x), t.float(-0.5)))
	result := t.binary(maximum, x, t.float(0))
	t.mulAdd(result, t.binary(mul, size, tail), bell)
	return result
}

// roughGELU is within 3e-4. It takes Φ as an odd polynomial, fitted to reach 0 and 1 at ±3.8.
func (t target) roughGELU(x vec) vec {
	const edge = 3.8
	low := t.binary(maximum, x, t.float(-edge))
	within := t.binary(minimum, low, t.float(edge))
	slope := t.polynomial(t.binary(mul, within, within),
		4.1783606e-08, -2.5472184e-06, 6.65142e-05, -0.0009933802, 0.0096557438, -0.066603791, 0.39948766)
	return t.binary(mul, low, t.fma(within, slope, t.float(0.5)))
}

// roundToHalf rounds x's upper 16 bits to nearest, ties to even.
func (t target) roundToHalf(x vec) vec {
	odd := t.binary(and, t.shift(x, -16), t.constant(1))
	return t.binary(addInts, t.binary(addInts, x, t.constant(0x7fff)), odd)
}
