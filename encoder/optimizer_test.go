package encoder

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUpdateIsAdamW(t *testing.T) {
	var ps Parameters
	p := ps.Add("w", Tensor{Shape: []int{1}, Floats: []float32{2}}, Rule{Rate: 0.5, Decay: true})
	value, mean, square := 2.0, 0.0, 0.0
	for i, gradient := range []float64{3, -1, 0.25} {
		p.Gradient()[0] = float32(2 * gradient)
		require.NoError(t, ps.Update(Update{Rate: 0.2, WeightDecay: 0.3, Scale: 0.5}))
		step := float64(i + 1)
		mean, square = 0.9*mean+0.1*gradient, 0.999*square+0.001*gradient*gradient
		value -= 0.1 * (0.3*value + mean/(1-math.Pow(0.9, step))/(math.Sqrt(square/(1-math.Pow(0.999, step)))+1e-8))
		assert.InDelta(t, value, p.Values[0], 1e-5)
	}
}

func TestATableUpdatesOnlyTheRowsInUse(t *testing.T) {
	var table, dense, resumed Parameters
	rows := table.Add("w", Zeros(1000, 3), Rule{ByRows: true})
	whole := dense.Add("w", Zeros(3), Rule{})
	step := func(ps *Parameters, p *Parameter) {
		p.AddToRow(7, []float32{1, -2, 0})
		p.AddToRow(7, []float32{1, 0, 4})
		require.NoError(t, ps.Update(Update{Rate: 0.1, Scale: 1}))
	}
	step(&table, rows)
	state, err := table.State()
	require.NoError(t, err)
	again := resumed.Add("w", Zeros(1000, 3), rows.Rule)
	require.NoError(t, resumed.Restore(state))
	step(&resumed, again)
	for range 2 {
		copy(whole.Gradient(), []float32{2, -2, 4})
		require.NoError(t, dense.Update(Update{Rate: 0.1, Scale: 1}))
	}
	assert.Equal(t, slices.Concat(make([]float32, 21), whole.Values, make([]float32, 2976)), again.Values)
	assert.Len(t, again.Mean, 3)
}

func TestAStateOfFewRowsResumesAndGoesBack(t *testing.T) {
	start := func(seed uint64) (*Parameters, *Parameter) {
		ps := new(Parameters)
		return ps, ps.Add("w", Uniform(rand.New(rand.NewPCG(seed, 1)), 1, 1000, 3), Rule{ByRows: true, FewRows: true})
	}
	step := func(ps *Parameters, p *Parameter, rows ...int32) Weights {
		for _, row := range rows {
			p.AddToRow(row, []float32{1, -2, float32(row)})
		}
		require.NoError(t, ps.Update(Update{Rate: 0.1, Scale: 1}))
		state, err := ps.State()
		require.NoError(t, err)
		return state
	}
	ps, p := start(1)
	state := step(ps, p, 7, 999)
	assert.Len(t, state["w"].Floats, 8)
	early, earlyValues := Weights{"w": state["w"]}, slices.Clone(p.Values)

	resumed, again := start(1)
	require.NoError(t, resumed.Restore(step(ps, p, 0, 7)))
	assert.Equal(t, step(ps, p, 7, 3), step(resumed, again, 7, 3))
	assert.Equal(t, p.Values, again.Values)

	require.NoError(t, resumed.Restore(early))
	assert.Equal(t, earlyValues, again.Values, "rows first used later go back too")

	other, unlike := start(2)
	assert.NotEqual(t, state["w/start"], step(other, unlike)["w/start"])
	require.ErrorContains(t, ps.Restore(Weights{"w": Zeros(5)}), "do not fit")
	require.ErrorContains(t, ps.Restore(Weights{}), "has no w")
}

func TestQuantizeScalesEachRow(t *testing.T) {
	weights := Weights{"w": Uniform(rand.New(rand.NewPCG(1, 1)), 1, 3, 50), "b": Zeros(3)}
	for i := range 50 {
		weights["w"].Floats[i] *= 1000
		weights["w"].Floats[100+i] = 0
	}
	quantized := weights.Quantize(nil)
	require.NoError(t, quantized.Check(Shapes{"w": {3, 50}, "b": {3}}))
	assert.Len(t, quantized["w"].Int8, 150)
	back := quantized.Trainable()
	assert.Len(t, back, 2)
	assert.InDeltaSlice(t, weights["w"].Floats[:50], back["w"].Floats[:50], 1000.0/127)
	assert.InDeltaSlice(t, weights["w"].Floats[50:], back["w"].Floats[50:], 1.0/127)
	assert.ErrorContains(t, quantized.Check(Shapes{"w": {50, 3}}), "shape")
}

func TestEitherWayOfAddingAGradientSuitsEitherRule(t *testing.T) {
	for _, rule := range []Rule{{}, {ByRows: true}, {Frozen: true}} {
		var ps Parameters
		p := ps.Add("w", Zeros(3, 2), rule)
		p.AddToRow(2, []float32{1, -1})
		p.Gradient()[0] -= 5
		p.AddToRow(1, []float32{0, 2})
		assert.Equal(t, []float32{-5, 0, 0, 2, 1, -1}, p.Gradient())
		require.NoError(t, ps.Update(Update{Rate: 1, Scale: 1}))
		want := []float32{1, 0, 0, -1, -1, 1}
		if rule.Frozen {
			clear(want)
		}
		assert.InDeltaSlice(t, want, p.Values, 1e-5)
	}
}
