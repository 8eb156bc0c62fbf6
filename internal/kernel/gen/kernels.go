package main

// The kernels over vectors. Each equals the Go loop beside its wrapper in the kernel package.

import "math"

var vectorKernels = []struct {
	name, signature string
	body            func(*loop)
}{
	{"addScaled", "(dst, x *float32, n int, scale float32)", func(l *loop) {
		dst, x, scale := l.stream("dst", words), l.stream("x", words), l.splatArgument("scale")
		l.each(func() {
			sum := dst.get()
			l.mulAdd(sum, x.get(), scale)
			dst.set(sum)
		})
	}},
	{"affine", "(dst, x *float32, n int, scale, shift float32)", func(l *loop) {
		dst, x := l.stream("dst", words), l.stream("x", words)
		scale, shift := l.splatArgument("scale"), l.splatArgument("shift")
		l.each(func() { dst.set(l.fma(x.get(), scale, shift)) })
	}},
	{"dot", "(x, y *float32, n int) (sum float32)", func(l *loop) {
		x, y, sum := l.stream("x", words), l.stream("y", words), l.total(add, 0)
		l.each(func() { l.mulAdd(sum.part(), x.get(), y.get()) })
		sum.finish("sum")
	}},
	{"sum", "(x *float32, n int) (sum float32)", func(l *loop) {
		x, sum := l.stream("x", words), l.total(add, 0)
		l.each(func() { sum.include(x.get()) })
		sum.finish("sum")
	}},
	{"bounds", "(x *float32, n int) (low, high float32)", func(l *loop) {
		x, low, high := l.stream("x", words), l.total(minimum, math.Inf(1)), l.total(maximum, math.Inf(-1))
		l.each(func() {
			v := x.get()
			low.include(v)
			high.include(v)
		})
		low.finish("low")
		high.finish("high")
	}},
	{"rescale", "(x, gain, bias *float32, n int, scale float32)", func(l *loop) {
		x, gain, bias, scale := l.stream("x", words), l.stream("gain", words), l.stream("bias", words), l.splatArgument("scale")
		l.each(func() { x.set(l.fma(l.binary(mul, x.get(), scale), gain.get(), bias.get())) })
	}},
	{"expSum", "(x *float32, n int, scale, shift float32) (sum float32)", func(l *loop) {
		x, sum := l.stream("x", words), l.total(add, 0)
		scale, shift := l.splatArgument("scale"), l.splatArgument("shift")
		l.each(func() {
			e := l.exp(l.fma(x.get(), scale, shift))
			x.set(e)
			sum.include(e)
		})
		sum.finish("sum")
	}},
	{"gelu", "(x *float32, n int)", func(l *loop) {
		x := l.stream("x", words)
		l.each(func() { x.set(l.gelu(x.get())) })
	}},
	{"roughGELU", "(x *float32, n int)", func(l *loop) {
		x := l.stream("x", words)
		l.each(func() { x.set(l.roughGELU(x.get())) })
	}},
	{"lstmCell", "(hidden, cell, input, forget, update, output *float32, n int)", func(l *loop) {
		hidden, cell := l.stream("hidden", words), l.stream("cell", words)
		input, forget := l.stream("input", words), l.stream("forget", words)
		update, output := l.stream("update", words), l.stream("output", words)
		l.each(func() {
			c := l.binary(mul, l.sigmoid(forget.get(), 1), cell.get())
			l.mulAdd(c, l.sigmoid(input.get(), 1), l.tanh(update.get()))
			cell.set(c)
			hidden.set(l.binary(mul, l.sigmoid(output.get(), 1), l.tanh(c)))
		})
	}},
	{"quantize", "(dst *int8, x *float32, n int, scale, centre float32)", func(l *loop) {
		dst, x := l.stream("dst", bytes), l.stream("x", words)
		scale, centre := l.splatArgument("scale"), l.splatArgument("centre")
		l.each(func() {
			v := l.binary(mul, l.binary(sub, x.get(), centre), scale)
			dst.set(l.unary(roundToInt, l.binary(minimum, l.binary(maximum, v, l.float(-127)), l.float(127))))
		})
	}},
	{"widen", "(dst *float32, x *uint16, n int)", func(l *loop) {
		dst, x := l.stream("dst", words), l.stream("x", halves)
		l.each(func() { dst.set(x.get()) })
	}},
	{"narrow", "(dst *uint16, x *float32, n int)", func(l *loop) {
		dst, x := l.stream("dst", halves), l.stream("x", words)
		l.each(func() { dst.set(l.roundToHalf(x.get())) })
	}},
	{"halfSquares", "(x *uint16, n int) (sum float32)", func(l *loop) {
		x, sum := l.stream("x", halves), l.total(add, 0)
		l.each(func() {
			v := x.get()
			l.mulAdd(sum.part(), v, v)
		})
		sum.finish("sum")
	}},
	{"adamW", "(weight, mean, square, grad *float32, " + adamScalars, func(l *loop) { l.adamW(words) }},
	{"adamWHalves", "(weight, mean, square *float32, grad, rounded *uint16, " + adamScalars, func(l *loop) { l.adamW(halves) }},
	{"sumRows", "(dst, table *float32, rows *int32, count, stride int)", func(l *loop) {
		dst, table, rows, stride := l.argument("dst"), l.argument("table"), l.argument("rows"), l.argument("stride")
		sums := make([]vec, 16/l.lanes)
		for i := range sums {
			sums[i] = l.load(words, dst, 4*i*l.lanes)
		}
		l.repeat(l.argument("count"), 1, func() {
			row := l.row(table, stride, rows)
			for i, sum := range sums {
				l.accumulate(add, sum, l.load(words, row, 4*i*l.lanes))
			}
			l.advance(rows, 4)
		})
		for i, sum := range sums {
			l.store(words, dst, 4*i*l.lanes, sum)
		}
	}},
	{"crossAdd", "(x, y *float32, n int, scale float32)", func(l *loop) {
		x, y, scale := l.stream("x", words), l.stream("y", words), l.splatArgument("scale")
		l.each(func() {
			a, b := x.get(), y.get()
			x.set(l.fma(b, scale, a))
			l.mulAdd(b, a, scale)
			y.set(b)
		})
	}},
	{"prefetch", "(x *float32, n int)", func(l *loop) {
		x := l.argument("x")
		l.repeat(l.argument("n"), 16, func() {
			l.prefetch(x, 0)
			l.advance(x, 64)
		})
	}},
	{"adaGradPair", "(x, y, xSquares, ySquares *float32, n int, scale float32)", func(l *loop) {
		x, y, scale := l.stream("x", words), l.stream("y", words), l.splatArgument("scale")
		xSquares, ySquares := l.stream("xSquares", words), l.stream("ySquares", words)
		descend := func(weights, squares stream, weight, other vec) {
			step, sum := l.binary(mul, other, scale), squares.get()
			weights.set(l.binary(add, weight, l.binary(div, step, l.unary(sqrt, sum))))
			l.mulAdd(sum, step, step)
			squares.set(sum)
		}
		l.each(func() {
			a, b := x.get(), y.get()
			descend(x, xSquares, a, b)
			descend(y, ySquares, b, a)
		})
	}},
}

const adamScalars = "n int, scale, meanRate, squareRate, step, epsilon, keep float32)"

func (l *loop) adamW(gradients storage) {
	weight, mean, square := l.stream("weight", words), l.stream("mean", words), l.stream("square", words)
	grad := l.stream("grad", gradients)
	var rounded stream
	if gradients == halves {
		rounded = l.stream("rounded", halves)
	}
	scale, meanRate, squareRate := l.splatArgument("scale"), l.splatArgument("meanRate"), l.splatArgument("squareRate")
	step, epsilon, keep := l.splatArgument("step"), l.splatArgument("epsilon"), l.splatArgument("keep")
	l.each(func() {
		g, m, v := l.binary(mul, grad.get(), scale), mean.get(), square.get()
		l.mulAdd(m, l.binary(sub, g, m), meanRate)
		l.mulAdd(v, l.binary(sub, l.binary(mul, g, g), v), squareRate)
		mean.set(m)
		square.set(v)
		w := l.binary(mul, weight.get(), keep)
		l.mulAdd(w, l.binary(div, m, l.binary(add, l.unary(sqrt, v), epsilon)), step)
		weight.set(w)
		if gradients == halves {
			rounded.set(l.roundToHalf(w))
		}
	})
}
