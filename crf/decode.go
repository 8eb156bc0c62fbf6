package crf

// Viterbi, O(words·K²) at worst and nearer O(words·K) where one tag leads
// clearly, and the N best sequences from its table in O(N·words·K) more.

import (
	"fmt"
	"math"
	"slices"
	"sort"
)

// A Path is a tag sequence and how likely it is.
type Path struct {
	Tags           []int
	LogProbability float64
}

// Probability returns the path's probability. It underflows to zero on a very
// long sentence, where LogProbability still compares rightly.
func (p Path) Probability() float64 { return math.Exp(p.LogProbability) }

// Viterbi appends the most probable tag sequence to dst, which may be nil.
// Among equals it takes the lower tag, deciding from the last word backwards.
func (l *Lattice) Viterbi(dst []int) []int {
	l.viterbi()
	start := len(dst)
	dst = slices.Grow(dst, l.words)[:start+l.words]
	l.trace(dst[start:], l.model.End())
	return dst
}

func (l *Lattice) viterbi() {
	if l.viterbiDone {
		return
	}
	l.viterbiDone = true
	m := l.ready()
	l.best = resize(l.best, len(l.scores))
	leader, runnerUp := m.Start(), never
	var previous []float64
	// best[t][j] = scores[t][j] + maxᵢ (best[t-1][i] + T[i][j]), less the row's highest
	for word := range l.words {
		best, scores := l.row(l.best, word), l.row(l.scores, word)
		fromLeader := m.moves[m.at(leader, 0):][:len(best)]
		top, second, topTag := never, never, 0
		for tag, reach := range fromLeader {
			if reach < runnerUp+m.bestInto[tag] {
				_, reach = bestMove(previous, m.into[tag])
			}
			reach += scores[tag]
			best[tag] = reach
			if reach > top {
				top, second, topTag = reach, top, tag
			} else if reach > second {
				second = reach
			}
		}
		for tag := range best {
			best[tag] -= top
		}
		previous, leader, runnerUp = best, topTag, second-top
	}
}

func bestMove(prefixes []float64, moves []move) (from int, score float64) {
	score = never
	for _, mv := range moves {
		if reach := prefixes[mv.from] + mv.score; reach > score {
			from, score = mv.from, reach
		}
	}
	return from, score
}

// trace fills tags with the best prefix that the state next can follow.
func (l *Lattice) trace(tags []int, next int) {
	for word := len(tags) - 1; word >= 0; word-- {
		next, _ = bestMove(l.row(l.best, word), l.model.into[next])
		tags[word] = next
	}
}

// A detour is the path that follows an earlier one back from the end, takes
// another tag at one word, and is the best possible before that word.
type detour struct {
	parent, word, tag int
	behind            float64 // how far its score is below the best path's
}

// NBest returns the n most probable sequences, best first, or all that are
// allowed if there are fewer.
func (l *Lattice) NBest(n int) ([]Path, error) {
	if n < 1 || n > MaxNBest {
		return nil, fmt.Errorf("%w: asked for the %d best, want 1 to %d", ErrShape, n, MaxNBest)
	}
	tags := l.Viterbi(nil)
	m := l.model
	top := l.logChain(0, tags, m.End())
	paths := []Path{{tags, top}}
	// Every sequence is a detour from exactly one better one, at a word before
	// that one's own detour. waiting is sorted and holds no more than can be used.
	var waiting []detour
	taken := detour{word: l.words}
	for len(paths) < n {
		room := n - len(paths)
		for word := taken.word - 1; word >= 0; word-- {
			next := m.End()
			if word+1 < l.words {
				next = tags[word+1]
			}
			best := l.row(l.best, word)
			kept := best[tags[word]] + m.moves[m.at(tags[word], next)]
			for _, mv := range m.into[next] {
				behind := taken.behind + (kept - (best[mv.from] + mv.score))
				if mv.from == tags[word] || math.IsInf(behind, 1) || len(waiting) == room && behind >= waiting[room-1].behind {
					continue
				}
				place := sort.Search(len(waiting), func(i int) bool { return waiting[i].behind > behind })
				waiting = slices.Insert(waiting[:min(len(waiting), room-1)], place, detour{len(paths) - 1, word, mv.from, behind})
			}
		}
		if len(waiting) == 0 {
			break
		}
		taken, waiting = waiting[0], waiting[1:]
		tags = slices.Clone(paths[taken.parent].Tags)
		tags[taken.word] = taken.tag
		l.trace(tags[:taken.word], taken.tag)
		paths = append(paths, Path{tags, top - taken.behind})
	}
	return paths, nil
}
