// Custom plugs in an encoder, which lexicon.go has, and a strategy of its own.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"persner"
	"persner/active"
	"persner/dataset"
	"persner/encoder"
)

var out = flag.String("out", "lexicon.model", "where to save the model")

// mostNames is a strategy: it prefers the sentences with the most words that are likely not O.
var mostNames = active.Rating(func(c *active.Candidate) (expected float64, _ error) {
	for _, chances := range c.Lattice.Marginals() {
		expected += 1 - chances[0]
	}
	return expected, nil
})

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	train, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/train.conll")
	if err != nil {
		return err
	}
	if _, err := persner.Train(ctx, &architecture{encoder.DefaultSettings()}, train, persner.TrainOptions{Output: *out}); err != nil {
		return err
	}

	// Any program that registers the loader can open the file.
	if err := persner.Register(kind, load); err != nil {
		return err
	}
	rec, err := persner.Load(*out)
	if err != nil {
		return err
	}
	pool, err := dataset.FromText("این کتاب را خریدم. سارا احمدی به یزد رفت. باران ادامه داشت.")
	if err != nil {
		return err
	}
	queries, err := active.Select(ctx, rec, active.PoolOf(pool), active.SelectOptions{Strategy: mostNames, Budget: active.Budget{Sentences: 1}})
	if err != nil {
		return err
	}
	fmt.Println(queries[0].Text, queries[0].Guess)
	return nil
}
