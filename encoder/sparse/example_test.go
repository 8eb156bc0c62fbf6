package sparse_test

import (
	"context"
	"fmt"

	"persner"
	"persner/dataset"
	"persner/encoder/sparse"
)

func ExampleNew() {
	ctx := context.Background()
	sentences, _ := dataset.ReadPaths(dataset.ReadOptions{}, "../../testdata/train.conll")
	architecture := sparse.New()
	architecture.Gazetteers = [][]string{{"یزد", "بندر عباس"}}
	rec, _ := persner.Train(ctx, architecture, sentences, persner.TrainOptions{})
	entities, _ := rec.Recognize(ctx, "سارا احمدی به یزد رفت.")
	for _, e := range entities {
		fmt.Println(e.Type, e.Text)
	}
	// Output:
	// PER سارا احمدی
	// LOC یزد
}
