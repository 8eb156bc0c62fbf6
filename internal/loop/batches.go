package loop

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"persner/encoder"
)

// Shuffled returns a Job's Batches over sentences, in a new seeded order for each epoch.
func Shuffled(sentences [][]string, settings encoder.Settings, seed uint64) func(epoch int) [][]int {
	return func(epoch int) [][]int {
		rng := rand.New(rand.NewPCG(seed, uint64(epoch)))
		order := rng.Perm(len(sentences))
		if settings.GroupByLength {
			// Sorting only within a stretch keeps the batches different from epoch to epoch.
			for stretch := range slices.Chunk(order, 32*settings.BatchSize) {
				slices.SortStableFunc(stretch, func(a, b int) int { return cmp.Compare(len(sentences[a]), len(sentences[b])) })
			}
		}
		batches := slices.Collect(slices.Chunk(order, settings.BatchSize))
		rng.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
		return batches
	}
}
