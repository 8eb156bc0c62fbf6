package sparse

import (
	"context"

	"persner/encoder"
	"persner/internal/kernel"
)

// Architecture trains the feature encoder. Start from [New].
type Architecture struct {
	encoder.Settings
	// Gazetteers are lists of names, one list for each kind. The model keeps what it needs of them.
	Gazetteers [][]string `json:"gazetteers"`
	// Prune drops the features whose weights end up closer together than this.
	Prune float64 `json:"prune"`
}

// New has the settings that score best.
func New() *Architecture {
	a := &Architecture{Settings: encoder.DefaultSettings(), Prune: 0.2}
	a.Rate, a.Margin, a.MissMargin, a.ScoreScale = 0.012, 6, 2, 0.35 // at this scale, entities are right as often as their scores say
	a.Holdout = 0                                                    // the last epoch is the best, so all the data can teach
	return a
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	features, matrix, err := Extract(task.Sentences, a.Gazetteers)
	if err != nil {
		return nil, err
	}
	t := &trainer{Encoder: NewEncoder(features, task.Tags), matrix: matrix, prune: float32(a.Prune), firstWords: []int{0}}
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
	prune      float32

	words  []int // this step's rows of matrix
	scores []float32
}

// A word whose gradient is smaller than this is already learnt. Most words are, so passing over them saves most of the work.
const negligible = 1e-3

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	t.words, t.scores = t.words[:0], t.scores[:0]
	for _, sentence := range step.Batch {
		for word := t.firstWords[sentence]; word < t.firstWords[sentence+1]; word++ {
			t.words, t.scores = append(t.words, word), t.appendScores(t.scores, t.matrix.Row(word))
		}
	}
	gradient, err := loss(t.scores)
	if err != nil {
		return err
	}
	padded := make([]float32, t.weights.Shape[1])
	for i, word := range t.words {
		copy(padded, gradient[i*t.tags:][:t.tags])
		if low, high := kernel.Bounds(padded); (high-low)*float32(len(step.Batch)) < negligible {
			continue
		}
		for _, feature := range t.matrix.Row(word) {
			t.table.AddToRow(feature, padded)
		}
	}
	return nil
}

func (t *trainer) Finish() (encoder.Encoder, error) { return t.pruned(t.prune), nil }
