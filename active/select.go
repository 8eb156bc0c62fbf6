package active

import (
	"context"
	"errors"
	"fmt"
	"math"

	"persner"
	"persner/crf"
	"persner/dataset"
)

// SelectOptions are the choices of [Select]. Only the Budget is required.
type SelectOptions struct {
	// Strategy, if nil, suits the moment: a varied sample without a model; whole sentences while
	// nothing is Seen, since stretches alone hold too little plain text to learn from; and then Default.
	Strategy Strategy
	Budget   Budget
	// Seen are sentences that were labelled or offered before. None of them is
	// offered again, however it is typed, and no sentence comes twice in a batch.
	Seen     []dataset.Sentence
	Seed     uint64
	Progress func(persner.Progress)
}

// Select returns the next batch, in the order in which to label it, with the model's
// guesses. It reads the pool once, in memory that depends only on the budget. The model may be nil.
func Select(ctx context.Context, model *persner.Recognizer, pool Pool, options SelectOptions) ([]Query, error) {
	switch {
	case options.Strategy != nil:
	case model == nil:
		options.Strategy = Diverse(Random())
	case len(options.Seen) == 0:
		options.Strategy = Diverse(MNLP())
	default:
		options.Strategy = Default()
	}
	queries, err := rank(ctx, model, pool, options, keysOf(options.Seen))
	if err != nil {
		return nil, err
	}
	return queries, guess(ctx, model, queries)
}

func guess(ctx context.Context, model *persner.Recognizer, queries []Query) error {
	if model == nil {
		return nil
	}
	guesses, err := model.Tag(ctx, wordsOf(queries))
	for i, tags := range guesses {
		queries[i].Guess = tags
	}
	return err
}

func rank(ctx context.Context, model *persner.Recognizer, pool Pool, options SelectOptions, seen map[string]bool) ([]Query, error) {
	budget := options.Budget
	if budget == (Budget{}) || budget.Sentences < 0 || budget.Words < 0 {
		return nil, errors.New("the budget needs a number of sentences or of words")
	}
	if !needsModel(options.Strategy) {
		model = nil
	} else if model == nil {
		return nil, ErrNoModel
	}
	// The spare room gives an Arranger a choice, and lets short queries fill the end of a budget.
	const budgets = 4
	list := shortlist{room: Budget{budgets * min(budget.Sentences, math.MaxInt/budgets), budgets * min(budget.Words, math.MaxInt/budgets)}, seen: seen}
	err := eachPart(ctx, pool, func(part []Query) error {
		if err := propose(ctx, model, part, options); err != nil {
			return err
		}
		for _, q := range part {
			if budget.allows(1, q.End-q.Start) {
				list.offer(q)
			}
		}
		if options.Progress != nil {
			options.Progress(persner.Progress{Stage: "ranking sentences", Done: int64(part[len(part)-1].Index + 1)})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	list.cut()
	if arranger, ok := options.Strategy.(Arranger); ok {
		arranger.Arrange(list.queries)
	}
	var batch []Query
	words := 0
	for _, q := range list.queries {
		if budget.allows(len(batch)+1, words+q.End-q.Start) {
			batch, words = append(batch, q), words+q.End-q.Start
		}
	}
	return batch, nil
}

// eachPart visits the pool's sentences, enough at a time to keep every core busy.
func eachPart(ctx context.Context, pool Pool, visit func([]Query) error) error {
	const partWords = 1 << 16
	var part []Query
	index, words := 0, 0
	for item, err := range pool {
		if err != nil {
			return err
		}
		if len(item.Words) > 0 {
			part, words = append(part, Query{Item: item, Index: index}), words+len(item.Words)
		}
		if index++; words >= partWords {
			if err := errors.Join(visit(part), ctx.Err()); err != nil {
				return err
			}
			part, words = part[:0], 0
		}
	}
	if len(part) == 0 {
		return ctx.Err()
	}
	return visit(part)
}

func propose(ctx context.Context, model *persner.Recognizer, part []Query, options SelectOptions) error {
	visit := func(i int, lattice *crf.Lattice) (err error) {
		q := &part[i]
		q.Proposal, err = options.Strategy.Propose(&Candidate{q.Words, lattice, options.Seed, uint64(q.Index)})
		if q.Start == 0 && q.End == 0 {
			q.End = len(q.Words)
		}
		if err == nil && (!q.within(len(q.Words)) || math.IsNaN(q.Score)) {
			err = fmt.Errorf("the strategy proposed words %d to %d of %d, with the score %v", q.Start, q.End, len(q.Words), q.Score)
		}
		if err != nil {
			return fmt.Errorf("sentence %d of the pool: %w", q.Index+1, err)
		}
		return nil
	}
	if model != nil {
		return model.Lattices(ctx, wordsOf(part), visit)
	}
	for i := range part {
		if err := visit(i, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p Proposal) within(words int) bool { return 0 <= p.Start && p.Start < p.End && p.End <= words }
