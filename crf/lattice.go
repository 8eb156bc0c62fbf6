package crf

import (
	"fmt"
	"slices"
)

// A Lattice is the distribution over one sentence's tag sequences. It computes
// what it is asked for and remembers it, so it is not safe for concurrent use.
//
// Get one from [Model.Lattice]. In a hot loop, [Lattice.Reset] one Lattice for
// each sentence instead: once it has seen the longest, it allocates nothing.
// Until a Reset succeeds, a Lattice is an empty sentence over one tag.
type Lattice struct {
	model  *Model
	words  int
	scores []float64 // [words][K], each row less its highest score
	offset float64   // the sum of those highest scores

	forwardDone, marginalsDone, viterbiDone bool

	inLogs    bool      // which engine filled the next three
	alpha     []float64 // [words][K]
	inflow    []float64 // [words+1][K]; the last row is for the end state
	inflowMax []float64 // likewise, in logs only
	logZ      float64   // without offset

	marginals []float64 // [words][K]
	rows      [][]float64
	best      []float64 // [words][K]: the best prefix ending in each tag
	scratch   []float64
	clamped   *Lattice // PartialLoss's second lattice
	counts    []float64
}

var unset, _ = New(1)

// Lattice returns the distribution for a sentence with one row of K scores for
// each word. A score of -Inf forbids that tag at that word.
func (m *Model) Lattice(scores [][]float64) (*Lattice, error) {
	l := &Lattice{scores: make([]float64, 0, len(scores)*m.tags)}
	for word, row := range scores {
		if len(row) != m.tags {
			return nil, fmt.Errorf("%w: word %d has %d scores, want %d", ErrShape, word, len(row), m.tags)
		}
		l.scores = append(l.scores, row...)
	}
	if err := l.prepare(m); err != nil {
		return nil, err
	}
	return l, nil
}

// Reset is [Model.Lattice] into l's own memory, for scores as networks give
// them: float32, one word's K scores after another's.
func (l *Lattice) Reset(m *Model, scores []float32) error {
	if len(scores)%m.tags != 0 {
		l.clear()
		return fmt.Errorf("%w: %d scores are not rows of %d", ErrShape, len(scores), m.tags)
	}
	l.scores = resize(l.scores, len(scores))
	for i, score := range scores {
		l.scores[i] = float64(score)
	}
	return l.prepare(m)
}

// Len returns the number of words.
func (l *Lattice) Len() int { return l.words }

// Restrict returns the distribution given that each word has one of its allowed
// tags. An empty list allows every tag.
func (l *Lattice) Restrict(allowed [][]int) (*Lattice, error) {
	restricted := new(Lattice)
	if err := l.restrictInto(restricted, allowed); err != nil {
		return nil, err
	}
	restricted.offset += l.offset
	return restricted, nil
}

// restrictInto leaves l's offset out, so that the two partitions compare without cancellation.
func (l *Lattice) restrictInto(dst *Lattice, allowed [][]int) error {
	if len(allowed) != l.words {
		return fmt.Errorf("%w: allowed tags for %d words, want %d", ErrShape, len(allowed), l.words)
	}
	m := l.ready()
	dst.scores = append(dst.scores[:0], l.scores...)
	for word, tags := range allowed {
		if err := m.checkTags(tags); err != nil {
			return fmt.Errorf("word %d: %w", word, err)
		}
		if len(tags) == 0 {
			continue
		}
		row := dst.scores[word*m.tags:][:m.tags]
		for tag := range row {
			row[tag] = never
		}
		for _, tag := range tags {
			row[tag] = l.scores[word*m.tags+tag]
		}
	}
	return dst.prepare(m)
}

// prepare checks l.scores and makes them relative, which keeps small
// differences exact beside very large scores.
func (l *Lattice) prepare(m *Model) error {
	l.model, l.words, l.offset = m.current, len(l.scores)/m.tags, 0
	l.forwardDone, l.marginalsDone, l.viterbiDone = false, false, false
	mayBeStuck := !m.neverStuck || l.words == 0
	for word := range l.words {
		row := l.row(l.scores, word)
		top := never
		for tag, score := range row {
			if !(score >= -MaxScore && score <= MaxScore) {
				if score != never {
					l.clear()
					return fmt.Errorf("%w: %v for tag %d of word %d", ErrScore, score, tag, word)
				}
				mayBeStuck = true
			}
			if score > top {
				top = score
			}
		}
		if top == never {
			l.clear()
			return fmt.Errorf("%w: word %d allows no tag", ErrImpossible, word)
		}
		for tag := range row {
			row[tag] -= top
		}
		l.offset += top
	}
	if mayBeStuck {
		if l.forward(); l.logZ == never {
			l.clear()
			return ErrImpossible
		}
	}
	return nil
}

func (l *Lattice) clear() { *l = Lattice{scores: l.scores[:0]} }

func (l *Lattice) ready() *Model {
	if l.model == nil {
		l.model = unset
	}
	return l.model
}

func (l *Lattice) row(matrix []float64, word int) []float64 {
	k := l.model.tags
	return matrix[word*k:][:k]
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
