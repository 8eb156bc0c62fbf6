package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

// numbered makes n sentences, of which only so many are different.
func numbered(n, different int) (sentences []dataset.Sentence) {
	for i := range n {
		sentences = append(sentences, sentence(fmt.Sprintf("%03d/O", i%different)))
	}
	return sentences
}

func TestSplit(t *testing.T) {
	all := numbered(100, 100)
	for fraction, want := range map[float64]int{-1: 0, math.NaN(): 0, 0.004: 0, 0.126: 13, 1: 100, 7: 100} {
		rest, held := dataset.Split(all, fraction, 1)
		require.Len(t, held, want)
		require.ElementsMatch(t, all, slices.Concat(rest, held))
		require.True(t, slices.IsSortedFunc(held, func(a, b dataset.Sentence) int { return slices.Compare(a.Words, b.Words) }))
	}
	_, held := dataset.Split(all, 0.05, 1)
	require.Equal(t, "047/O ¶ 049/O ¶ 060/O ¶ 095/O ¶ 099/O", show(held), "a seed must keep its meaning")
	_, other := dataset.Split(all, 0.05, 2)
	require.NotEqual(t, held, other)

	rest, held := dataset.Split(numbered(100, 60), 0.3, 1)
	require.Len(t, held, 30)
	require.Zero(t, dataset.Overlap(rest, held))
}

func TestFoldsTestEachSentenceOnce(t *testing.T) {
	all := numbered(100, 70)
	folds, err := dataset.Folds(all, 3, 1)
	require.NoError(t, err)
	var tested []dataset.Sentence
	for _, fold := range folds {
		require.InDelta(t, 33.5, len(fold.Test), 0.5)
		require.ElementsMatch(t, all, slices.Concat(fold.Train, fold.Test))
		require.Zero(t, dataset.Overlap(fold.Train, fold.Test))
		tested = append(tested, fold.Test...)
	}
	require.ElementsMatch(t, all, tested)

	for seed, same := range map[uint64]bool{1: true, 2: false} {
		again, err := dataset.Folds(all, 3, seed)
		require.NoError(t, err)
		require.Equal(t, same, show(again[0].Test) == show(folds[0].Test))
	}
	for _, k := range []int{-1, 1, 71} {
		_, err := dataset.Folds(all, k, 1)
		require.ErrorContains(t, err, "70 different sentences")
	}
}

func TestOverlapSeesThroughTyping(t *testing.T) {
	train := []dataset.Sentence{sentence("علی/B-PER می\u200cرود/O ۲/O")}
	require.Equal(t, 1, dataset.Overlap(train, []dataset.Sentence{sentence("علي/O مي/O رود/O ٢/O"), sentence("علی/B-PER")}))
}
