// Train makes a model from a labelled file in plain Go, and scores it.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"persner"
	"persner/dataset"
	"persner/encoder/sparse"
)

var (
	trainFile = flag.String("train", "testdata/train.conll", "a labelled corpus")
	testFile  = flag.String("test", "testdata/test.conll", "another, to score on")
	out       = flag.String("out", "", "where to save the model")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	train, err := dataset.ReadPaths(dataset.ReadOptions{}, *trainFile)
	if err != nil {
		return err
	}
	test, err := dataset.ReadPaths(dataset.ReadOptions{}, *testFile)
	if err != nil {
		return err
	}
	rec, err := persner.Train(ctx, sparse.New(), train, persner.TrainOptions{Output: *out})
	if err != nil {
		return err
	}
	report, _, err := rec.Evaluate(ctx, test, persner.EvaluateOptions{})
	if err != nil {
		return err
	}
	return report.WriteTable(os.Stdout)
}
