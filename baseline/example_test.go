package baseline_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"persner"
	"persner/baseline"
	"persner/dataset"
)

func ExampleSVM() {
	sentences := []dataset.Sentence{
		{Words: strings.Fields("مریم به شیراز رفت"), Tags: strings.Fields("B-PER O B-LOC O")},
		{Words: strings.Fields("علی به تبریز رفت"), Tags: strings.Fields("B-PER O B-LOC O")},
	}
	ctx := context.Background()
	model, err := persner.Train(ctx, baseline.SVM(), sentences, persner.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	tags, err := model.Tag(ctx, [][]string{strings.Fields("سارا به کرمان رفت")})
	fmt.Println(tags, err)
	// Output: [[B-PER O B-LOC O]] <nil>
}
