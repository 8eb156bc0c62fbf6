// Ulmfit pretrains a language model on raw text, and makes a tagger of it.
//
//	eval "$(scripts/libtorch.sh)"
//	go run -tags libtorch ./examples/ulmfit
package main

import (
	"context"
	"fmt"
	"log"

	"persner"
	"persner/dataset"
	"persner/encoder/torch"
	"persner/encoder/ulmfit"
	"persner/rawtext"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	backend, err := torch.New(torch.Options{})
	if err != nil {
		return err
	}
	pretraining := ulmfit.NewPretraining(backend)
	pretraining.Size = ulmfit.Size{Embedding: 32, Hidden: 32, Layers: 2} // the text here is tiny
	language, err := ulmfit.Pretrain(ctx, pretraining, rawtext.Sentences(rawtext.Options{}, "testdata/raw.txt"), ulmfit.RunOptions{})
	if err != nil {
		return err
	}
	train, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/train.conll")
	if err != nil {
		return err
	}
	rec, err := persner.Train(ctx, ulmfit.New(backend, language), train, persner.TrainOptions{})
	if err != nil {
		return err
	}
	entities, err := rec.Recognize(ctx, "علی رضایی در اصفهان زندگی می‌کند.")
	for _, e := range entities {
		fmt.Println(e.Type, e.Text)
	}
	return err
}
