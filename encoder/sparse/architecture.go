package sparse

import (
	"context"
	"errors"

	"persner/encoder"
	"persner/internal/kernel"
)

// Architecture trains the feature encoder. Start from [New].
type Architecture struct {
	encoder.Settings
	// Gazetteers are lists of names, one list for each kind. The model keeps what it needs of them.
	Gazetteers [][]string `json:"gazetteers"`
	// Margin handicaps the right tag in training, so that it learns to win clearly
	// (softmax-margin, Gimpel and Smith 2010). MissMargin is added where the word
	// is in an entity, since features that know few names miss more than they invent.
	Margin     float64 `json:"margin"`
	MissMargin float64 `json:"miss_margin"`
	// Prune drops the features whose weights end up closer together than this.
	Prune float64 `json:"prune"`
}

// New has the settings that score best.
func New() *Architecture {
	a := &Architecture{Settings: encoder.DefaultSettings(), Margin: 6, MissMargin: 2, Prune: 0.2}
	a.Rate, a.ScoreScale = 0.012, 0.35 // the margin makes scores too sure
	a.Holdout = 0                      // the last epoch is the best, so all the data can teach
	return a
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	if !(a.Margin >= 0 && a.MissMargin >= 0 && a.Prune >= 0) {
		return nil, errors.New("sparse: margin, miss_margin and prune must not be negative")
	}
	features, matrix, err := Extract(task.Sentences, a.Gazetteers)
	if err != nil {
		return nil, err
	}
	t := &trainer{Encoder: NewEncoder(features, task.Tags), matrix: matrix, settings: *a, labels: task.Labels, firstWords: []int{0}}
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
	labels     [][]int
	settings   Architecture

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
			if labels := t.labels[sentence]; labels != nil {
				t.handicap(t.scores[len(t.scores)-t.tags:], labels[word-t.firstWords[sentence]])
			}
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

func (t *trainer) handicap(scores []float32, label int) {
	if label != encoder.Unknown {
		scores[label] -= float32(t.settings.Margin)
	}
	if label > 0 {
		scores[0] += float32(t.settings.MissMargin)
	}
}

func (t *trainer) Finish() (encoder.Encoder, error) { return t.pruned(float32(t.settings.Prune)), nil }
