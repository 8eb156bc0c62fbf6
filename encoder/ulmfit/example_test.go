//go:build libtorch

package ulmfit_test

import (
	"context"
	"fmt"

	"persner"
	"persner/dataset"
	"persner/encoder/torch"
	"persner/encoder/ulmfit"
)

func ExampleNew() {
	ctx := context.Background()
	backend, _ := torch.New(torch.Options{Threads: 1})
	sentences, _ := dataset.ReadPaths(dataset.ReadOptions{}, "../../testdata/train.conll")
	language, _ := ulmfit.LoadLanguageModel("../../testdata/format1/language.model") // as Pretrain saved it
	architecture := ulmfit.New(backend, language)
	architecture.Join, architecture.Rate = 32, 0.02
	rec, _ := persner.Train(ctx, architecture, sentences, persner.TrainOptions{})
	fmt.Println(rec.Tag(ctx, [][]string{{"مریم", "کریمی", "دیروز", "به", "یزد", "رفت", "."}}))
	// Output: [[B-PER I-PER O O B-LOC O O]] <nil>
}
