package bench

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/active"
	"persner/encoder/sparse"
)

// BenchmarkRanking streams a million of PEYMA's sentences past a sparse model of Arman.
func BenchmarkRanking(b *testing.B) {
	const size = 1_000_000
	model, err := persner.Train(b.Context(), sparse.New(), corpus(b, "arman/train_fold1.txt"), persner.TrainOptions{})
	require.NoError(b, err)
	sentences := corpus(b, "peyma/fold1")
	for _, name := range active.Names() {
		b.Run(name, func(b *testing.B) {
			strategy, err := active.Named(name)
			require.NoError(b, err)
			var (
				memory runtime.MemStats
				most   uint64
			)
			pool := func(yield func(active.Item, error) bool) {
				for i := range size {
					if i%50_000 == 0 {
						runtime.ReadMemStats(&memory)
						most = max(most, memory.HeapInuse)
					}
					// The words of one sentence and then of another, so that no two are the same.
					first, second := sentences[i%len(sentences)].Words, sentences[(i+1+i/len(sentences))%len(sentences)].Words
					if !yield(active.Item{Words: slices.Concat(first[:len(first)/2], second[len(second)/2:])}, nil) {
						return
					}
				}
			}
			seconds := fastest(1, func() {
				_, err = active.Select(b.Context(), model, pool, active.SelectOptions{Strategy: strategy, Budget: active.Budget{Words: 10_000}})
			})
			require.NoError(b, err)
			compare(b, "seconds", seconds, nil)
			b.ReportMetric(float64(most)/1e6, "MB")
		})
	}
}
