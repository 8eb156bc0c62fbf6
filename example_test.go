package persner_test

import (
	"context"
	"fmt"
	"log"

	"persner"
	"persner/dataset"
	"persner/encoder/sparse"
)

func ExampleDefault() {
	rec, err := persner.Default()
	if err != nil {
		log.Fatal(err)
	}
	entities, err := rec.Recognize(context.Background(), "سارا احمدی به شیراز رفت.")
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range entities {
		fmt.Println(e.Type, e.Start, e.End)
	}
	// Output:
	// PER 0 19
	// LOC 25 35
}

func ExampleTrain() {
	ctx := context.Background()
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/train.conll")
	if err != nil {
		log.Fatal(err)
	}
	rec, err := persner.Train(ctx, sparse.New(), sentences, persner.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rec.Tag(ctx, [][]string{{"رئیس", "بانک", "ملی", "از", "یزد", "بازدید", "کرد"}}))
	// Output: [[O B-ORG I-ORG O B-LOC O O]] <nil>
}
