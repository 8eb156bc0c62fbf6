package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Split holds out a random fraction of the sentences, rounded to the nearest
// whole number and kept between none and all. Both parts keep the input's
// order. Copies of a sentence stay on one side, so that a score on the held part
// is not a score on training data; held is smaller if only copies are left to
// fill it.
func Split(sentences []Sentence, fraction float64, seed uint64) (rest, held []Sentence) {
	room := 0
	if fraction > 0 {
		room = int(math.Round(min(fraction, 1) * float64(len(sentences))))
	}
	part := make([]int, len(sentences))
	for _, copies := range shuffledCopies(sentences, seed) {
		if len(copies) <= room {
			room -= len(copies)
			for _, i := range copies {
				part[i] = 1
			}
		}
	}
	return takePart(sentences, part, 1)
}

// A Fold is one round of cross-validation.
type Fold struct{ Train, Test []Sentence }

// Folds deals the sentences at random into k test parts of near-equal size, and
// pairs each with the rest. Copies of a sentence stay in one part.
func Folds(sentences []Sentence, k int, seed uint64) ([]Fold, error) {
	groups := shuffledCopies(sentences, seed)
	if k < 2 || k > len(groups) {
		return nil, fmt.Errorf("cannot make %s of %s; ask for at least 2, and at most one for each sentence",
			plural(k, "fold"), plural(len(groups), "different sentence"))
	}
	// Large groups go first, so that single sentences can even out the parts.
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	part, sizes := make([]int, len(sentences)), make([]int, k)
	for _, copies := range groups {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest] += len(copies)
		for _, i := range copies {
			part[i] = smallest
		}
	}
	folds := make([]Fold, k)
	for i := range folds {
		folds[i].Train, folds[i].Test = takePart(sentences, part, i)
	}
	return folds, nil
}

// shuffledCopies groups the indices of equal sentences, in a random order.
func shuffledCopies(sentences []Sentence, seed uint64) [][]int {
	var groups [][]int
	groupOf := make(map[string]int, len(sentences))
	for i, s := range sentences {
		key := s.Key()
		group, ok := groupOf[key]
		if !ok {
			group, groupOf[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], i)
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	return groups
}

func takePart(sentences []Sentence, part []int, taken int) (rest, held []Sentence) {
	for i, s := range sentences {
		if part[i] == taken {
			held = append(held, s)
		} else {
			rest = append(rest, s)
		}
	}
	return rest, held
}
