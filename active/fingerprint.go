package active

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"persner"
	"persner/dataset"
)

// fingerprint tells strategies apart by what they ask of a model that guesses at
// random, since an edited function has the name and the type that it had before.
func fingerprint(ctx context.Context, s Strategy, tags *dataset.TagSet, sentences []dataset.Sentence) (asked string) {
	const sample = 200
	model, err := persner.FromEncoder(guesser{tags.Len()}, tags)
	if err != nil {
		return err.Error()
	}
	queries, err := Select(ctx, model, PoolOf(sentences[:min(sample, len(sentences))]), SelectOptions{Strategy: s, Budget: Budget{Sentences: sample}})
	for _, q := range queries {
		asked += fmt.Sprintln(q.Index, q.Start, q.End)
	}
	return fmt.Sprint(asked, err)
}

type guesser struct{ tags int }

func (g guesser) Scores(_ context.Context, sentences [][]string) (scores []float32, _ error) {
	for _, words := range sentences {
		for i, word := range words {
			hash := fnv.New64a()
			hash.Write([]byte(word))
			rng := rand.New(rand.NewPCG(hash.Sum64(), uint64(i)))
			for range g.tags {
				scores = append(scores, 3*float32(rng.NormFloat64()))
			}
		}
	}
	return scores, nil
}
