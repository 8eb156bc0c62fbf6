// Active runs rounds of active learning. A corpus stands in for the person who labels.
package main

import (
	"context"
	"fmt"
	"log"

	"persner/active"
	"persner/dataset"
	"persner/encoder/sparse"
)

func main() {
	corpus, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/train.conll")
	if err != nil {
		log.Fatal(err)
	}
	loop := active.Loop{
		Start: 0.05, Step: active.Budget{Words: 80}, StopAt: active.Settled,
		Learner: active.Training{Architecture: sparse.New()},
		Oracle:  active.Gold(corpus), // or one of your own, which asks people
	}
	err = loop.Run(context.Background(), active.PoolOf(corpus), func(r active.Round) error {
		fmt.Printf("round %d: %d words labelled, agreement with the last model %.0f\n", r.Number, r.Words, r.Agreement)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}
