//go:build libtorch

package bilstm_test

import (
	"context"
	"fmt"

	"persner"
	"persner/dataset"
	"persner/encoder/bilstm"
	"persner/encoder/torch"
)

func ExampleNew() {
	ctx := context.Background()
	backend, _ := torch.New(torch.Options{Threads: 1})
	sentences, _ := dataset.ReadPaths(dataset.ReadOptions{}, "../../testdata/train.conll")
	architecture := bilstm.New(backend, nil) // or with the result of vectors.Load
	architecture.Hidden, architecture.MinSteps = 32, 150
	rec, _ := persner.Train(ctx, architecture, sentences, persner.TrainOptions{})
	fmt.Println(rec.Tag(ctx, [][]string{{"مریم", "کریمی", "دیروز", "به", "یزد", "رفت", "."}}))
	// Output: [[B-PER I-PER O O B-LOC O O]] <nil>
}
