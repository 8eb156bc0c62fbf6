package sparse

import (
	"context"
	"fmt"
	"math/rand/v2"

	"persner/encoder"
	"persner/internal/kernel"
)

// Architecture trains the feature encoder. Start from [New].
type Architecture struct {
	encoder.Settings
	// Gazetteers are lists of names, one list for each kind. The model keeps what it needs of them.
	Gazetteers [][]string `json:"gazetteers"`
	// Dropout is the share of a word's features that a step leaves out, so that
	// affixes and neighbours learn what a known word would say alone.
	Dropout float64 `json:"dropout"`
}

// New has the settings that score best.
func New() *Architecture {
	return &Architecture{Settings: encoder.DefaultSettings(), Dropout: 0.3}
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	if !(a.Dropout >= 0 && a.Dropout < 1) {
		return nil, fmt.Errorf("sparse: dropout is %v, want 0 to below 1", a.Dropout)
	}
	features, matrix, err := Extract(task.Sentences, a.Gazetteers)
	if err != nil {
		return nil, err
	}
	t := &trainer{Encoder: NewEncoder(features, task.Tags), matrix: matrix, dropout: a.Dropout, firstWords: []int{0}}
	t.table = t.Add("weight", t.weights, encoder.Rule{Rate: 1, Decay: true, ByRows: true})
	for i, sentence := range task.Sentences {
		t.firstWords = append(t.firstWords, t.firstWords[i]+len(sentence))
	}
	return t, nil
}

type trainer struct {
	*Encoder
	encoder.Parameters
	table      *encoder.Parameter
	matrix     *Matrix
	firstWords []int // each sentence's first row in matrix
	dropout    float64

	kept   Matrix // this step's features
	scores []float32
}

// A word whose gradient is smaller than this is already learnt. Most words are, so passing over them saves most of the work.
const negligible = 1e-3

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	t.dropFeatures(step)
	t.scores = t.scores[:0]
	for word := range t.kept.Rows() {
		t.scores = t.appendScores(t.scores, t.kept.Row(word))
	}
	kernel.Affine(t.scores, t.scores, float32(1/(1-t.dropout)), 0)
	gradient, err := loss(t.scores)
	if err != nil {
		return err
	}
	padded := make([]float32, t.weights.Shape[1])
	for word := range t.kept.Rows() {
		copy(padded, gradient[word*t.tags:][:t.tags])
		if low, high := kernel.Bounds(padded); (high-low)*float32(len(step.Batch)) < negligible {
			continue
		}
		for _, feature := range t.kept.Row(word) {
			t.table.AddToRow(feature, padded)
		}
	}
	return nil
}

func (t *trainer) dropFeatures(step encoder.Step) {
	rng, threshold := rand.NewPCG(step.Seed, 0), uint8(t.dropout*256)
	kept, starts := t.kept.Columns[:0], append(t.kept.Starts[:0], 0)
	for _, sentence := range step.Batch {
		for word := t.firstWords[sentence]; word < t.firstWords[sentence+1]; word++ {
			row, n := t.matrix.Row(word), len(kept)
			kept = append(kept, row...)
			var random uint64
			for i, feature := range row {
				if i%8 == 0 {
					random = rng.Uint64()
				}
				// Written so as to compile without a branch, which would be a coin toss.
				kept[n] = feature
				if uint8(random) >= threshold {
					n++
				}
				random >>= 8
			}
			kept, starts = kept[:n], append(starts, n)
		}
	}
	t.kept = Matrix{starts, kept}
}

func (t *trainer) Finish() (encoder.Encoder, error) { return t.Encoder, nil }
