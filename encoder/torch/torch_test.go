//go:build libtorch

package torch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/cpu"
)

func exact() *backend {
	return &backend{device: hostDevice, kind: float32Kind, threads: 1, onHost: true}
}

func someWeights() encoder.Weights {
	shapes, weights, rng := encoder.Shapes{"table.weight": {9, 5}, "norm.weight": {6}, "norm.bias": {6}}, encoder.Weights{}, rand.New(rand.NewPCG(1, 1))
	shapes.LSTM("lstm", 6, 5)
	shapes.Linear("qkv", 18, 11)
	for _, name := range []string{"table.weight", "norm.weight", "norm.bias", "lstm.input.weight", "lstm.input.bias", "lstm.hidden.weight", "qkv.weight", "qkv.bias"} {
		weights[name] = encoder.Uniform(rng, 1, shapes[name]...)
	}
	return weights
}

// everything uses each operation of a graph.
func everything(g encoder.Graph) encoder.Value {
	lengths := []int{3, 1, 4}
	x := g.Add(g.Embed("table", []int32{1, 2, 2, 8, 0, 3, 1, 4}), g.Input(slices.Repeat([]float32{0.5, -1}, 20), 5))
	read := g.LSTM(x, lengths, encoder.LSTM{Name: "lstm", Reverse: true})
	mixed := g.Attention(g.Linear(g.Concat(x, read), "qkv", encoder.GELU), lengths, 2, 0)
	return g.Rows(g.AddNorm(mixed, read, "norm", 1e-5), []int32{7, 0, 3, 3})
}

func output(t *testing.T, network encoder.Network) (values []float32) {
	require.NoError(t, network.Run(func(g encoder.Graph) error {
		values = g.Read(nil, everything(g))
		return nil
	}))
	return values
}

func train(t *testing.T, b *backend, rule encoder.Rule) encoder.TrainingNetwork {
	network, err := b.Train(someWeights(), func(name string) encoder.Rule {
		own := rule
		own.ByRows, own.Decay = name == "table.weight", rule.Decay && strings.HasSuffix(name, ".weight")
		return own
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, network.Close()) })
	return network
}

func learnEverything(g encoder.TrainingGraph) error {
	g.CrossEntropy(everything(g), []int32{0, 5, 2, 2})
	return nil
}

func step(t *testing.T, network encoder.TrainingNetwork, progress float64) (gradientSquares float64) {
	require.NoError(t, network.Learn(encoder.Step{Progress: progress}, learnEverything))
	gradientSquares, err := network.GradientSquares()
	require.NoError(t, err)
	require.NoError(t, network.Update(encoder.Update{Rate: 0.01, WeightDecay: 0.5, Scale: 0.7}))
	return gradientSquares
}

func TestBothBackEndsAgree(t *testing.T) {
	plain, err := cpu.Backend{}.Load(someWeights())
	require.NoError(t, err)
	assert.InDeltaSlice(t, output(t, plain), output(t, train(t, exact(), encoder.Rule{Frozen: true})), 1e-5)
}

// A GPU's code is made of libtorch's operators, so it runs on the CPU where there is no GPU.
func TestAGPUTrainsAsTheCPUDoes(t *testing.T) {
	gpu, err := New(Options{Float32: true})
	require.NoError(t, err)
	apart, tolerance := gpu.(*backend), 1e-4
	if !apart.onHost {
		tolerance = 1e-2 // cuDNN multiplies in TF32
	}
	apart.onHost = false
	t.Log("on", apart)

	var results [][]float32
	var norms []float64
	for _, b := range []*backend{exact(), apart} {
		network := train(t, b, encoder.Rule{Decay: true})
		first := output(t, network)
		for range 3 {
			step(t, network, 0)
			norms = append(norms, step(t, network, 0))
			state, err := network.State()
			require.NoError(t, err)
			require.NoError(t, network.Restore(state))
		}
		results = append(results, output(t, network))
		assert.NotEqual(t, first, results[len(results)-1])
	}
	assert.InDeltaSlice(t, results[0], results[1], tolerance)
	assert.InEpsilonSlice(t, norms[:3], norms[3:], tolerance)
}

func TestGradientsAddUpUntilAnUpdate(t *testing.T) {
	usual, err := New(Options{})
	require.NoError(t, err)
	for _, b := range []*backend{exact(), usual.(*backend)} {
		once := step(t, train(t, b, encoder.Rule{}), 0)
		network := train(t, b, encoder.Rule{})
		require.NoError(t, network.Learn(encoder.Step{}, learnEverything))
		assert.InEpsilon(t, 4*once, step(t, network, 0), 1e-3)
		left, err := network.GradientSquares()
		require.NoError(t, err)
		assert.Zero(t, left)
	}
}

func TestFrozenWeightsThaw(t *testing.T) {
	network := train(t, exact(), encoder.Rule{ThawAt: 0.5})
	first := output(t, network)
	step(t, network, 0.4)
	assert.Equal(t, first, output(t, network))
	step(t, network, 0.5)
	assert.NotEqual(t, first, output(t, network))
}

func TestDropoutKeepsTheMeanAndSharesMasksInAGroup(t *testing.T) {
	const width = 500
	require.NoError(t, train(t, exact(), encoder.Rule{Frozen: true}).Learn(encoder.Step{Seed: 1}, func(g encoder.TrainingGraph) error {
		ones := g.Input(slices.Repeat([]float32{1}, 3*width), width)
		rows := slices.Collect(slices.Chunk(g.Read(nil, g.Dropout(ones, 0.2, []int32{0, 1, 0})), width))
		assert.Equal(t, rows[0], rows[2])
		assert.NotEqual(t, rows[0], rows[1])
		kept := slices.DeleteFunc(rows[1], func(x float32) bool { return x == 0 })
		assert.InDelta(t, 0.8*width, len(kept), 30)
		assert.InDeltaSlice(t, slices.Repeat([]float32{1.25}, len(kept)), kept, 1e-6)
		for row := range slices.Chunk(g.Read(nil, g.DropRows(ones, 0.5, nil)), width) {
			assert.Len(t, slices.Compact(row), 1)
		}
		return nil
	}))
}

func TestDropConnectSparesTheFirstStepOnly(t *testing.T) {
	require.NoError(t, train(t, exact(), encoder.Rule{}).Learn(encoder.Step{Seed: 1}, func(g encoder.TrainingGraph) error {
		x := g.Embed("table", []int32{1, 2})
		whole := g.Read(nil, g.LSTM(x, []int{2}, encoder.LSTM{Name: "lstm"}))
		dropped := g.Read(nil, g.LSTM(x, []int{2}, encoder.LSTM{Name: "lstm", DropConnect: 0.5}))
		assert.Equal(t, whole[:6], dropped[:6], "no hidden state has come in yet")
		assert.NotEqual(t, whole[6:], dropped[6:])
		return nil
	}))
}

func TestLibtorchsErrorsAreErrors(t *testing.T) {
	network := train(t, exact(), encoder.Rule{Frozen: true})
	err := network.Run(func(g encoder.Graph) error {
		g.Linear(g.Input(make([]float32, 4), 4), "qkv", encoder.Identity)
		return nil
	})
	require.ErrorContains(t, err, "libtorch")
	assert.Len(t, output(t, network), 24, "it is still usable")
	for _, device := range []string{"tpu", "cuda:99"} {
		_, err := New(Options{Device: device})
		assert.ErrorContains(t, err, device)
	}
}

func TestAttentionOverSeveralBatchesEqualsPlainGo(t *testing.T) {
	lengths := []int{70, 1, 130, 17, 16, 129}
	require.Len(t, exact().batchesOf(lengths), 3)
	qkv := encoder.Uniform(rand.New(rand.NewPCG(1, 1)), 2, 363, 18).Floats
	var results [][]float32
	for _, b := range []encoder.Backend{cpu.Backend{}, exact()} {
		network, err := b.Load(encoder.Weights{})
		require.NoError(t, err)
		require.NoError(t, network.Run(func(g encoder.Graph) error {
			results = append(results, g.Read(nil, g.Attention(g.Input(qkv, 18), lengths, 2, 0)))
			return nil
		}))
	}
	require.Len(t, results[0], 363*6)
	assert.InDeltaSlice(t, results[0], results[1], 1e-4)
}

func TestALargeNetworkHasMoreRoom(t *testing.T) {
	room := func(values int, rule encoder.Rule) int {
		weights := encoder.Weights{"layer.weight": encoder.Zeros(values>>20, 1<<20)}
		network, err := exact().Train(weights, func(string) encoder.Rule { return rule })
		require.NoError(t, err)
		defer func() { assert.NoError(t, network.Close()) }()
		return network.Room()
	}
	const usual, large = 128 << 20, 96 << 20
	assert.Equal(t, usual, room(1<<20, encoder.Rule{}))
	assert.Equal(t, large*3/2, room(large, encoder.Rule{}))
	assert.Equal(t, usual, room(large, encoder.Rule{ByRows: true}), "a pass reads little of a table")
}

func TestAProbeReceivesItsGradient(t *testing.T) {
	used, unused := []float32{1, -2, 3, 0.5}, []float32{7, 7}
	require.NoError(t, train(t, exact(), encoder.Rule{}).Learn(encoder.Step{}, func(g encoder.TrainingGraph) error {
		g.Probe(unused, 2)
		g.Penalty(g.Probe(used, 2), encoder.None, 6)
		return nil
	}))
	assert.Equal(t, []float32{3, -6, 9, 1.5}, used)
	assert.Equal(t, []float32{0, 0}, unused)
}
