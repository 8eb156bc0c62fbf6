package linear

import (
	"persner/encoder"
	"persner/internal/kernel"
)

// NewTrainer starts from zero weights. Its Finish drops the features whose weights lie within prune of each other.
func NewTrainer(task encoder.Task, gazetteers [][]string, prune float64) (encoder.Trainer, error) {
	features, matrix, err := Extract(task.Sentences, gazetteers)
	if err != nil {
		return nil, err
	}
	t := &trainer{Encoder: NewEncoder(features, task.Tags), matrix: matrix, prune: float32(prune), firstWords: []int{0}}
	t.table = t.Add("weight", t.weights, encoder.Rule{Decay: true, ByRows: true})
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
