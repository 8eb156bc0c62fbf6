package main

import (
	"context"
	"encoding/json"

	"persner/encoder"
)

const kind = "lexicon"

// A lexicon is an encoder that has a score for each word and tag.
type lexicon struct {
	Tags   int
	Rows   map[string]int32 // row 0 is for words that training never saw
	scores []float32
}

func (l *lexicon) Scores(_ context.Context, sentences [][]string) (scores []float32, _ error) {
	for _, words := range sentences {
		for _, word := range words {
			scores = append(scores, l.scores[int(l.Rows[word])*l.Tags:][:l.Tags]...)
		}
	}
	return scores, nil
}

func (l *lexicon) Store() (encoder.Stored, error) {
	return encoder.NewStored(kind, l, encoder.Weights{"scores": {Shape: []int{len(l.Rows) + 1, l.Tags}, Floats: l.scores}})
}

func load(stored encoder.Stored, _ encoder.Backend) (encoder.Encoder, error) {
	l := &lexicon{scores: stored.Weights["scores"].Floats}
	if err := json.Unmarshal(stored.Config, l); err != nil {
		return nil, err
	}
	return l, stored.Weights.Check(encoder.Shapes{"scores": {len(l.Rows) + 1, l.Tags}})
}

// An architecture trains a lexicon.
type architecture struct{ encoder.Settings }

func (*architecture) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	t := &trainer{Tags: task.Tags, Rows: map[string]int32{}, sentences: task.Sentences}
	for _, words := range task.Sentences {
		for _, word := range words {
			if t.Rows[word] == 0 {
				t.Rows[word] = int32(len(t.Rows) + 1)
			}
		}
	}
	t.table = t.Add("scores", encoder.Zeros(len(t.Rows)+1, task.Tags), encoder.Rule{ByRows: true})
	t.scores = t.table.Values
	return t, nil
}

// Parameters does the optimiser's work and the checkpoints, and persner.Train adds the CRF.
type trainer struct {
	lexicon
	encoder.Parameters
	sentences [][]string
	table     *encoder.Parameter
}

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	var words []string
	for _, i := range step.Batch {
		words = append(words, t.sentences[i]...)
	}
	scores, _ := t.Scores(context.Background(), [][]string{words})
	gradient, err := loss(scores)
	if err != nil {
		return err
	}
	for i, word := range words {
		t.table.AddToRow(t.Rows[word], gradient[i*t.Tags:])
	}
	return nil
}

func (t *trainer) Finish() (encoder.Encoder, error) { return &t.lexicon, nil }
