package active

import (
	"context"

	"persner"
	"persner/metrics"
)

// Settled is the [Agreement] at which more labels have stopped paying.
const Settled = 95

// Agreement is the signal to stop, and needs no labels: the word F1, in percent,
// of one model's tags against another's on a sample of the pool. When two rounds'
// models agree, the last batch changed little (Bloodgood and Vijay-Shanker 2009).
func Agreement(ctx context.Context, earlier, later *persner.Recognizer, pool Pool) (float64, error) {
	words, err := sample(ctx, pool)
	if err != nil {
		return 0, err
	}
	before, err := earlier.Tag(ctx, words)
	if err != nil {
		return 0, err
	}
	after, err := later.Tag(ctx, words)
	if err != nil {
		return 0, err
	}
	return agreement(before, after)
}

func sample(ctx context.Context, pool Pool) ([][]string, error) {
	const sentences = 1000
	queries, err := rank(ctx, nil, pool, SelectOptions{Strategy: Random(), Budget: Budget{Sentences: sentences}}, nil)
	return wordsOf(queries), err
}

func agreement(before, after [][]string) (float64, error) {
	report, err := metrics.Evaluate(before, after, metrics.Options{})
	if err != nil {
		return 0, err
	}
	return report.Word.F1, nil
}
