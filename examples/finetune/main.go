// Finetune trains BERT with libtorch and saves it in int8, for the program in ../deploy.
//
//	eval "$(scripts/libtorch.sh)"
//	go run -tags libtorch ./examples/finetune -out news.model
package main

import (
	"context"
	"flag"
	"log"

	"persner"
	"persner/dataset"
	"persner/encoder/bert"
	"persner/encoder/torch"
)

var (
	trainFile = flag.String("train", "testdata/train.conll", "a labelled corpus")
	from      = flag.String("from", bert.DefaultCheckpoint, "a Hugging Face checkpoint: a name or a folder")
	rate      = flag.Float64("rate", bert.New(nil).Rate, "the highest learning rate")
	out       = flag.String("out", "bert.model", "where to save the model")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	backend, err := torch.New(torch.Options{})
	if err != nil {
		return err
	}
	train, err := dataset.ReadPaths(dataset.ReadOptions{}, *trainFile)
	if err != nil {
		return err
	}
	architecture := bert.New(backend)
	architecture.From, architecture.Rate = *from, *rate
	rec, err := persner.Train(ctx, architecture, train, persner.TrainOptions{
		Output: *out + ".fp32", // with it, an interrupted run carries on
		Progress: func(p persner.Progress) {
			if p.Message != "" {
				log.Print(p.Message)
			}
		},
	})
	if err != nil {
		return err
	}
	if rec, err = rec.Quantize(); err != nil {
		return err
	}
	return rec.Save(*out)
}
