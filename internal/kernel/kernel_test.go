package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const guard = 12345

// An arena hands out seeded buffers with guard values on both sides.
type arena struct {
	rng     *rand.Rand
	buffers [][]float32
}

func (a *arena) floats(n int) []float32 {
	buffer := slices.Repeat([]float32{guard}, n+2*Align)
	for i := range n {
		buffer[Align+i] = float32(a.rng.NormFloat64() * 3)
	}
	a.buffers = append(a.buffers, buffer)
	return buffer[Align:][:n:n]
}

func (a *arena) matrix(rows, cols int) Matrix {
	return Matrix{a.floats(rows * Aligned(cols)), rows, cols, Aligned(cols)}
}

func (a *arena) halves(n int) []uint16 {
	halves := make([]uint16, n)
	for i, v := range a.floats(n) {
		halves[i] = narrow(v)
	}
	return halves
}

func (a *arena) run(t *testing.T, set *instructionSet, n int, kernel func(*arena, int) []float32) []float32 {
	defer func(was *instructionSet) { active = was }(active)
	active, a.rng, a.buffers = set, rand.New(rand.NewPCG(1, uint64(n))), nil
	result := kernel(a, n)
	for _, buffer := range a.buffers {
		require.Equal(t, slices.Repeat([]float32{guard}, 2*Align), slices.Concat(buffer[:Align], buffer[len(buffer)-Align:]))
	}
	return result
}

func requireClose(t *testing.T, want, got []float32, tolerance float64, n int) {
	require.Len(t, got, len(want))
	for i, w := range want {
		if !(math.Abs(float64(w-got[i])) <= tolerance*max(1, math.Abs(float64(w)))) {
			require.Failf(t, "values differ", "size %d, index %d: want %v, got %v", n, i, w, got[i])
		}
	}
}

func unpadded(m Matrix) (values []float32) {
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}

var adam = AdamW{Scale: 0.5, MeanRate: 0.1, SquareRate: 0.01, Step: -0.1, Epsilon: 1e-3, Keep: 0.9}

func TestEverySetEqualsPortableAtEveryLength(t *testing.T) {
	for name, kernel := range map[string]func(*arena, int) []float32{
		"AddScaled": func(a *arena, n int) []float32 { x := a.floats(n); AddScaled(x, a.floats(n), 0.3); return x },
		"Affine":    func(a *arena, n int) []float32 { x := a.floats(n); Affine(x, a.floats(n), 0.3, 2); return x },
		"GELU":      func(a *arena, n int) []float32 { x := a.floats(n); GELU(x); return x },
		"Softmax":   func(a *arena, n int) []float32 { x := a.floats(n); return append([]float32{Softmax(x, 0.7)}, x...) },
		"totals": func(a *arena, n int) []float32 {
			low, high := Bounds(a.floats(n))
			return []float32{Dot(a.floats(n), a.floats(n)) / 100, Sum(a.floats(n)) / 10, HalfSquares(a.halves(n)), low, high}
		},
		"LayerNorm": func(a *arena, n int) []float32 {
			x := a.floats(n)
			LayerNorm(x, a.floats(n), a.floats(n), 1e-5)
			return x
		},
		"LSTMCell": func(a *arena, n int) []float32 {
			hidden, cell := a.floats(n), a.floats(n)
			LSTMCell(hidden, cell, a.floats(4*n))
			return slices.Concat(hidden, cell)
		},
		"bfloat16": func(a *arena, n int) []float32 {
			x, halves := a.floats(n), make([]uint16, n)
			Narrow(halves, a.floats(n))
			Widen(x, halves)
			return x
		},
		"AdamW": func(a *arena, n int) []float32 {
			weight, mean, square, rounded := a.floats(n), a.floats(n), a.floats(n), make([]uint16, n)
			Affine(square, square, 0.01, 1)
			adam.Update(weight, mean, square, a.floats(n))
			adam.UpdateHalves(weight, mean, square, a.halves(n), rounded)
			for i, w := range weight {
				assert.Equal(t, narrow(w), rounded[i])
			}
			return slices.Concat(weight, mean, square)
		},
		"CrossAdd": func(a *arena, n int) []float32 {
			x, y := a.floats(n), a.floats(n)
			Prefetch(y)
			CrossAdd(x, y, 0.3)
			return slices.Concat(x, y)
		},
		"AdaGradPair": func(a *arena, n int) []float32 {
			x, y, xSquares, ySquares := a.floats(n), a.floats(n), a.floats(n), a.floats(n)
			Affine(xSquares, xSquares, 0.01, 1)
			Affine(ySquares, ySquares, 0.01, 2)
			AdaGradPair(x, y, xSquares, ySquares, -0.1)
			return slices.Concat(x, y, xSquares, ySquares)
		},
		"SumRows": func(a *arena, n int) []float32 {
			x := a.floats(Aligned(n))
			SumRows(x, a.floats(5*len(x)), []int32{4, 0, 2, 4}[:n%5])
			return x
		},
	} {
		for _, set := range available[1:] {
			t.Run(name+"/"+set.name, func(t *testing.T) {
				for n := 1; n < 150; n++ {
					requireClose(t, new(arena).run(t, &setPortable, n, kernel), new(arena).run(t, set, n, kernel), 4e-6, n)
				}
			})
		}
	}
}

func TestProductsEqualTheirDefinition(t *testing.T) {
	check := func(t *testing.T, a *arena, outputs int) {
		rows, inputs := 1+outputs%14, 1+outputs*7%45
		x, bias, scales := a.matrix(rows, inputs), a.floats(outputs), a.floats(outputs)
		Affine(scales, scales, 1e-3, 0)
		levels, weights, transposed := make([]int8, outputs*inputs), a.floats(outputs*inputs), a.matrix(inputs, outputs)
		for i := range levels {
			levels[i] = int8(a.rng.IntN(256) - 128)
			weights[i] = float32(levels[i]) * scales[i/inputs]
			transposed.Row(i % inputs)[i/inputs] = weights[i]
		}
		product := func(bias []float32) (want []float32) {
			for row := range rows {
				for output := range outputs {
					sum := float64(bias[output])
					for input, v := range x.Row(row) {
						sum += float64(v) * float64(weights[output*inputs+input])
					}
					want = append(want, float32(sum))
				}
			}
			return want
		}
		got := a.matrix(rows, outputs)
		Multiply(got, x, transposed)
		requireClose(t, product(make([]float32, outputs)), unpadded(got), 2e-5, outputs)

		layer := NewLinear(weights, bias, outputs, inputs)
		for panel := range layer.Panels() {
			layer.Apply(got, x, panel)
		}
		requireClose(t, product(bias), unpadded(got), 2e-5, outputs)

		var q Quantized
		q.Resize(rows, inputs)
		for row := range rows {
			q.SetRow(row, x.Row(row))
			low, high := slices.Min(x.Row(row)), slices.Max(x.Row(row))
			step, centre := max((high-low)/254, 1e-30), (low+high)/2
			for i, v := range x.Row(row) {
				x.Row(row)[i] = centre + step*float32(math.RoundToEven(float64((v-centre)*(1/step))))
			}
		}
		layer = NewLinearInt8(levels, scales, bias, outputs, inputs)
		for panel := range layer.Panels() {
			layer.ApplyInt8(got, &q, panel)
		}
		requireClose(t, product(bias), unpadded(got), 2e-5, outputs)
	}
	for _, set := range available {
		t.Run(set.name, func(t *testing.T) {
			for outputs := 1; outputs < 200; outputs++ {
				new(arena).run(t, set, outputs, func(a *arena, n int) []float32 { check(t, a, n); return nil })
			}
		})
	}
}

func TestWeightScaleKeepsPairsWithinTheLimit(t *testing.T) {
	a := &arena{rng: rand.New(rand.NewPCG(1, 1))}
	for n := 1; n < 300; n++ {
		row := a.floats(n)
		scale, widest := float64(WeightScale(row)), 0.0
		for pair := range slices.Chunk(row, 2) {
			sum := 0.0
			for _, w := range pair {
				level := math.RoundToEven(float64(w) / scale)
				require.LessOrEqual(t, math.Abs(level), 127.0)
				sum, widest = sum+level, max(widest, math.Abs(level))
			}
			widest = max(widest, math.Abs(sum))
		}
		require.InDelta(t, pairLimit-1, widest, 1, "%d weights", n)
	}
}

func TestKnownValues(t *testing.T) {
	x := slices.Repeat([]float32{-100, -1, 1, 100}, 8)
	GELU(x)
	assert.InDeltaSlice(t, []float32{0, -0.15865525, 0.84134475, 100}, x[:4], 1e-6)

	x = slices.Repeat([]float32{1e4, 1e4 + 1, float32(math.Inf(-1)), -1e4}, 4)
	Softmax(x, 1)
	assert.InDeltaSlice(t, []float32{0.26894142 / 4, 0.73105858 / 4, 0, 0}, x[:4], 1e-6)

	assert.Equal(t, []uint16{0x3f80, 0x3f82}, []uint16{narrow(1 + 1.0/256), narrow(1 + 3.0/256)}, "ties go to even")
}

func TestRoughGELUIsClose(t *testing.T) {
	exact := make([]float32, 4096)
	for i := range exact {
		exact[i] = float32(i-2048) / 40
	}
	rough := slices.Clone(exact)
	GELU(exact)
	RoughGELU(rough)
	assert.InDeltaSlice(t, exact, rough, 3e-4)
}

func TestSoftmaxRowsIgnoresThePadding(t *testing.T) {
	m := Matrix{(&arena{rng: rand.New(rand.NewPCG(1, 1))}).floats(37 * 32), 37, 21, 32}
	want := Matrix{slices.Clone(m.Data), 37, 21, 32}
	SoftmaxRows(m, 0.5)
	for row := range m.Rows {
		Softmax(want.Row(row), 0.5)
		assert.InDeltaSlice(t, want.Row(row), m.Row(row), 1e-6)
	}
}

func BenchmarkLinearInt8(b *testing.B) {
	const rows, outputs, inputs = 252, 3072, 768
	a := &arena{rng: rand.New(rand.NewPCG(1, 1))}
	layer, dst := NewLinearInt8(make([]int8, outputs*inputs), a.floats(outputs), nil, outputs, inputs), a.matrix(rows, outputs)
	var q Quantized
	q.Resize(rows, inputs)
	for b.Loop() {
		for panel := range layer.Panels() {
			layer.ApplyInt8(dst, &q, panel)
		}
	}
	b.ReportMetric(2e-9*rows*outputs*inputs*float64(b.N)/b.Elapsed().Seconds(), "GOP/s")
}
