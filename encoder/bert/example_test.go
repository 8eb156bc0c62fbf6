package bert_test

import (
	"context"
	"fmt"

	"persner/encoder/bert"
	"persner/encoder/cpu"
)

func ExampleLoadTagger() {
	ctx := context.Background()
	tagger, tags, _ := bert.LoadTagger(ctx, "testdata/bert", cpu.Backend{}, nil) // or a name on the hub
	scores, _ := tagger.Scores(ctx, [][]string{{"خلیج", "فارس"}})
	fmt.Println(len(scores), "scores for", tags.Tags())
	// Output: 10 scores for [O B-LOC I-LOC B-PER I-PER]
}
