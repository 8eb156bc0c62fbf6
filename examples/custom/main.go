// Custom plugs in an encoder and a strategy of its own.
package main

import (
	"context"
	"fmt"
	"log"

	"persner"
	"persner/active"
	"persner/dataset"
	"persner/encoder"
)

// A lexicon is an encoder.Architecture that learns a score for each word and tag.
type lexicon struct{ encoder.Settings }

func (*lexicon) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	t := &trainer{task: task, rows: map[string]int32{}}
	for _, words := range task.Sentences {
		for _, word := range words {
			if t.rows[word] == 0 { // row 0 is for words that training never saw
				t.rows[word] = int32(len(t.rows) + 1)
			}
		}
	}
	t.table = t.Add("table", encoder.Zeros(len(t.rows)+1, task.Tags), encoder.Rule{ByRows: true})
	return t, nil
}

// Parameters does the optimiser's work and the checkpoints, and persner.Train adds the CRF.
type trainer struct {
	encoder.Parameters
	task  encoder.Task
	rows  map[string]int32
	table *encoder.Parameter
}

func (t *trainer) Scores(_ context.Context, sentences [][]string) (scores []float32, _ error) {
	for _, words := range sentences {
		for _, word := range words {
			scores = append(scores, t.table.Values[int(t.rows[word])*t.task.Tags:][:t.task.Tags]...)
		}
	}
	return scores, nil
}

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	var words []string
	for _, i := range step.Batch {
		words = append(words, t.task.Sentences[i]...)
	}
	scores, _ := t.Scores(context.Background(), [][]string{words})
	gradient, err := loss(scores)
	if err != nil {
		return err
	}
	for i, word := range words {
		t.table.AddToRow(t.rows[word], gradient[i*t.task.Tags:])
	}
	return nil
}

func (t *trainer) Finish() (encoder.Encoder, error) { return t, nil }

// mostNames is a strategy: it prefers the sentences with the most words that are likely not O.
var mostNames = active.Rating(func(c *active.Candidate) (expected float64, _ error) {
	for _, chances := range c.Lattice.Marginals() {
		expected += 1 - chances[0]
	}
	return expected, nil
})

func main() {
	ctx := context.Background()
	train, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/train.conll")
	if err != nil {
		log.Fatal(err)
	}
	rec, err := persner.Train(ctx, &lexicon{encoder.DefaultSettings()}, train, persner.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pool, err := dataset.FromText("این کتاب را خریدم. سارا احمدی به یزد رفت. باران ادامه داشت.")
	if err != nil {
		log.Fatal(err)
	}
	queries, err := active.Select(ctx, rec, active.PoolOf(pool), active.SelectOptions{Strategy: mostNames, Budget: active.Budget{Sentences: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(queries[0].Text, queries[0].Guess)
}
