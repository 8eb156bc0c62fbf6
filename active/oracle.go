package active

import (
	"context"
	"fmt"
	"slices"

	"persner"
	"persner/dataset"
	"persner/encoder"
)

// An Oracle labels: a person, a labelling tool, or a corpus.
type Oracle interface {
	// Label returns a sentence for each query, with dataset.Unlabelled for the words
	// that it left alone. It may go past a stretch to finish an entity, and those
	// words count towards the budget. A sentence with nil tags goes back to the pool.
	Label(ctx context.Context, queries []Query, budget Budget) ([]dataset.Sentence, error)
}

// Gold is the Oracle of a pool whose labels are known: the same sentences, in the same order.
type Gold []dataset.Sentence

// Label implements [Oracle]. Like a person, it labels an entity whole.
func (g Gold) Label(_ context.Context, queries []Query, budget Budget) ([]dataset.Sentence, error) {
	answers, words := make([]dataset.Sentence, len(queries)), 0
	for i, q := range queries {
		if q.Index < 0 || q.Index >= len(g) || len(g[q.Index].Tags) != len(q.Words) {
			return nil, fmt.Errorf("sentence %d of the pool has no gold tags", q.Index+1)
		}
		gold, start, end := g[q.Index], q.Start, q.End
		for _, span := range dataset.Spans(gold.Tags) {
			if span.End > q.Start && span.Start < q.End {
				start, end = min(start, span.Start), max(end, span.End)
			}
		}
		if budget.allows(0, words+end-start) {
			words += end - start
			answers[i] = gold
			answers[i].Tags = slices.Repeat([]string{dataset.Unlabelled}, len(gold.Tags))
			copy(answers[i].Tags[start:end], gold.Tags[start:])
		}
	}
	return answers, nil
}

// A Learner makes a model from all that is labelled so far.
type Learner interface {
	Learn(ctx context.Context, labelled []dataset.Sentence) (*persner.Recognizer, error)
}

// Training is the Learner that calls persner.Train, afresh in every round.
type Training struct {
	Architecture encoder.Architecture
	// Options should name the Tags, since a small batch may lack some types.
	Options persner.TrainOptions
}

// Learn implements [Learner].
func (t Training) Learn(ctx context.Context, labelled []dataset.Sentence) (*persner.Recognizer, error) {
	return persner.Train(ctx, t.Architecture, labelled, t.Options)
}
