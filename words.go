package persner

import (
	"context"

	"persner/crf"
	"persner/dataset"
)

// A Span is an entity in a sentence that was already split into words.
type Span struct {
	dataset.Span
	Score float64 // the probability of exactly this entity
}

// Tag returns an IOB2 tag for each word of sentences that are already split.
// A model without a CRF tags each word alone, so it may put I- after O.
func (r *Recognizer) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	tags := make([][]string, len(sentences))
	err := r.Lattices(ctx, sentences, func(i int, lattice *crf.Lattice) error {
		var buffer [128]int
		tags[i] = r.appendNames(make([]string, 0, lattice.Len()), lattice.Viterbi(buffer[:0]))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return tags, nil
}

// RecognizeWords returns the entities of sentences that are already split.
func (r *Recognizer) RecognizeWords(ctx context.Context, sentences [][]string) ([][]Span, error) {
	spans := make([][]Span, len(sentences))
	err := r.Lattices(ctx, sentences, func(i int, lattice *crf.Lattice) error {
		var (
			numbers [128]int
			names   [128]string
			found   [16]dataset.Span
		)
		path := lattice.Viterbi(numbers[:0])
		for _, span := range dataset.AppendSpans(found[:0], r.appendNames(names[:0], path)) {
			score, err := entityProbability(lattice, path, span)
			if err != nil {
				return err
			}
			spans[i] = append(spans[i], Span{span, score})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return spans, nil
}

func (r *Recognizer) appendNames(names []string, path []int) []string {
	for _, tag := range path {
		names = append(names, r.tags[tag])
	}
	return names
}

// entityProbability is the probability that the span has its tags and the entity goes no further.
func entityProbability(lattice *crf.Lattice, path []int, span dataset.Span) (float64, error) {
	tagged, err := lattice.SpanProbability(span.Start, path[span.Start:span.End])
	if err != nil || span.End == len(path) {
		return tagged, err
	}
	var buffer [16]int
	inside := path[span.Start] + path[span.Start]%2 // a type's I- follows its B-, which is odd
	longer, err := lattice.SpanProbability(span.Start, append(append(buffer[:0], path[span.Start:span.End]...), inside))
	return max(0, tagged-longer), err
}
