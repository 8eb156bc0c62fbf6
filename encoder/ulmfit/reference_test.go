package ulmfit

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/cpu"
	"persner/encoder/torch"
	"persner/tokenize"
)

// A reference is what PyTorch computed, without dropout; see bench/ulmfit_fixture.py.
type reference struct {
	Size
	Weights map[string]encoder.Tensor
	IDs     []int32
	Rows    int
	Steps   []struct { // one after another, with carried state
		Start, End int
		Loss       float64
		Gradients  map[string][]float32
	}
	Sentences [][]string
	Scores    []float32
}

func load(t *testing.T) (reference, *LanguageModel) {
	data, err := os.ReadFile("testdata/expected.json")
	require.NoError(t, err)
	var want reference
	require.NoError(t, json.Unmarshal(data, &want))
	// The ids are: start, end, unknown, a, ##b, c, ##a.
	subwords, err := tokenize.LearnSubwords(map[string]int{"a": 9, "ab": 4, "cb": 3, "ca": 2}, 7)
	require.NoError(t, err)
	return want, &LanguageModel{want.Size, subwords, want.Weights}
}

// A GPU's LSTMs round to 1e-4, and do not repeat a run to the last bit.
var exact = torch.Options{Device: "cpu", Float32: true, Threads: 1}

func exactBackend(t *testing.T) encoder.TrainingBackend {
	backend, err := torch.New(exact)
	if err != nil {
		t.Skip("needs the libtorch tag")
	}
	return backend
}

func TestTaggerEqualsPyTorch(t *testing.T) {
	want, m := load(t)
	stored, err := (&tagger{taggerConfig{m.size, 3, 5}, m, dropouts(1)}).Store()
	require.NoError(t, err)
	check := func(backend encoder.Backend) {
		enc, err := Load(stored, backend)
		require.NoError(t, err)
		got, err := enc.Scores(t.Context(), want.Sentences)
		require.NoError(t, err)
		assert.InDeltaSlice(t, want.Scores, got, 1e-5)
	}
	check(cpu.Backend{})
	if backend, err := torch.New(exact); err == nil {
		check(backend)
	}
}

func TestLossAndGradientsEqualPyTorch(t *testing.T) {
	want, m := load(t)
	network, err := exactBackend(t).Train(m.weights, func(string) encoder.Rule { return encoder.Rule{} })
	require.NoError(t, err)
	defer network.Close()
	pr := newPrediction(&Pretraining{BatchSize: want.Rows, AR: 2, TAR: 1}, m, network, stream{ids: want.IDs})
	before := map[string][]float32{}
	for _, step := range want.Steps {
		loss, err := pr.learn(encoder.Step{Batch: []int{step.Start, step.End}})
		require.NoError(t, err)
		assert.InDelta(t, step.Loss, loss, 1e-5)

		// At a rate of zero the weights stay, and AdamW's mean moves a tenth of the way to the gradient.
		require.NoError(t, network.Update(encoder.Update{Scale: 1}))
		state, err := network.State()
		require.NoError(t, err)
		for name, gradient := range step.Gradients {
			mean, got := state[encoder.MomentPrefix+"mean/"+name].Floats, make([]float32, len(gradient))
			before[name] = append(before[name], got...)
			for i := range got {
				got[i] = 10*mean[i] - 9*before[name][i]
			}
			assert.InDeltaSlice(t, gradient, got, 1e-5, name)
			copy(before[name], mean)
		}
	}
}

func TestPerplexityIsTheLossForAWord(t *testing.T) {
	want, m := load(t)
	network, err := exactBackend(t).Train(m.weights, func(string) encoder.Rule { return encoder.Rule{Frozen: true} })
	require.NoError(t, err)
	defer network.Close()
	text := stream{want.IDs, len(want.IDs) / 2}
	got, err := newPrediction(&Pretraining{BatchSize: want.Rows, Window: 5}, m, network, text).perplexities()
	require.NoError(t, err)
	sum := 0.0
	for _, step := range want.Steps {
		sum += step.Loss * float64(step.End-step.Start)
	}
	perPiece := sum / float64(want.Steps[len(want.Steps)-1].End)
	assert.InDelta(t, perPiece*float64(len(text.ids))/float64(text.words), math.Log(got[0]*got[1])/2, 1e-4)
}
