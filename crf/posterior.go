package crf

// What the posterior chain of forward.go says about tags, each in O(words·K²) or less.

import (
	"fmt"
	"math"
)

// Marginals returns P(word has tag), as [word][tag]. The rows belong to the
// lattice: do not change them or keep them past a Reset.
func (l *Lattice) Marginals() [][]float64 {
	l.needMarginals()
	l.rows = resize(l.rows, l.words)
	for word := range l.rows {
		l.rows[word] = l.row(l.marginals, word)
	}
	return l.rows
}

// LogProbability returns the log probability of a whole tag sequence, -Inf for
// a forbidden one. Unlike the probability, it does not underflow on long sentences.
func (l *Lattice) LogProbability(tags []int) (float64, error) {
	if len(tags) != l.words {
		return 0, fmt.Errorf("%w: %d tags for %d words", ErrShape, len(tags), l.words)
	}
	if err := l.ready().checkTags(tags); err != nil {
		return 0, err
	}
	return l.logChain(0, tags, l.model.End()), nil
}

// SpanProbability returns the probability that the words from start on have
// these tags, whatever the other words have.
func (l *Lattice) SpanProbability(start int, tags []int) (float64, error) {
	if start < 0 || start > l.words-len(tags) {
		return 0, fmt.Errorf("%w: %d tags from word %d of %d", ErrShape, len(tags), start, l.words)
	}
	if err := l.ready().checkTags(tags); err != nil {
		return 0, err
	}
	if len(tags) == 0 {
		return 1, nil
	}
	l.needMarginals()
	last := len(tags) - 1
	return min(1, l.row(l.marginals, start+last)[tags[last]]*math.Exp(l.logChain(start, tags[:last], tags[last]))), nil
}

// logChain returns log P(the words from start on have tags | next follows them).
func (l *Lattice) logChain(start int, tags []int, next int) float64 {
	l.forward()
	sum := 0.0
	for i := len(tags) - 1; i >= 0 && sum > never; i-- {
		if l.row(l.scores, start+i)[tags[i]] == never {
			return never
		}
		sum += l.logBack(start+i, tags[i], next)
		next = tags[i]
	}
	return min(sum, 0)
}

// Entropy returns -Σ P(y) log P(y) over all sequences, in nats.
func (l *Lattice) Entropy() float64 {
	l.needMarginals()
	m := l.model
	entropy := 0.0
	if l.inLogs {
		l.eachMove(func(_, _, _ int, joint, logBack float64) { entropy -= joint * logBack })
		return max(entropy, 0)
	}
	// H = log Z - E[score]. Scaled scores are small, so little cancels.
	l.counts = resize(l.counts, len(m.moves))
	l.backward(l.counts)
	entropy = l.logZ
	for i, p := range l.marginals {
		if p > 0 {
			entropy -= p * l.scores[i]
		}
	}
	for i, count := range l.counts {
		if count > 0 {
			entropy -= count * m.moves[i]
		}
	}
	return max(entropy, 0)
}

func (l *Lattice) needMarginals() {
	if !l.marginalsDone {
		l.backward(nil)
	}
}

// backward fills the marginals and, unless it is nil, sets counts to the
// expected number of times that each move is made.
func (l *Lattice) backward(counts []float64) {
	l.forward()
	l.marginalsDone = true
	m := l.model
	l.marginals = resize(l.marginals, len(l.scores))
	clear(counts)
	switch {
	case l.words == 0:
		if counts != nil {
			counts[m.at(m.Start(), m.End())] = 1
		}
		return
	case l.inLogs:
		clear(l.marginals)
		l.eachMove(func(word, tag, next int, joint, _ float64) {
			l.marginals[word*m.tags+tag] += joint
			if counts != nil {
				counts[m.at(tag, next)] += joint
			}
		})
	default:
		l.backwardScaled(counts)
	}
	if counts != nil {
		copy(counts[m.at(m.Start(), 0):], l.row(l.marginals, 0))
	}
}

// eachMove visits, from the last word to the first, each possible tag and the
// state after it, with their joint probability. It reads a word's marginals
// only after it has visited that word.
func (l *Lattice) eachMove(visit func(word, tag, next int, joint, logBack float64)) {
	m := l.model
	into := func(word, next int, p float64) {
		for _, mv := range m.into[next] {
			if back := l.logBack(word, mv.from, next); back > never {
				visit(word, mv.from, next, p*math.Exp(back), back)
			}
		}
	}
	if l.words > 0 {
		into(l.words-1, m.End(), 1)
	}
	for word := l.words - 2; word >= 0; word-- {
		for next, p := range l.row(l.marginals, word+1) {
			if p > 0 {
				into(word, next, p)
			}
		}
	}
}

func (l *Lattice) backwardScaled(counts []float64) {
	m, k := l.model, l.model.tags
	last := l.row(l.marginals, l.words-1)
	for tag, alpha := range l.row(l.alpha, l.words-1) {
		last[tag] = alpha * m.factorsT[m.End()*k+tag] / l.inflow[len(l.scores)]
	}
	l.scratch = resize(l.scratch, k)
	share := l.scratch
	// share[j]  = P(yₜ₊₁ = j) / inflow[t+1][j]
	// P(yₜ = i) = alpha[t][i] · Σⱼ exp T[i][j] · share[j]
	for word := l.words - 2; word >= 0; word-- {
		inflow := l.row(l.inflow, word+1)
		for next, p := range l.row(l.marginals, word+1) {
			if share[next] = 0; p > 0 {
				share[next] = p / inflow[next]
			}
		}
		marginals := l.row(l.marginals, word)
		multiply(marginals, m.factors, k+2, share)
		for tag, alpha := range l.row(l.alpha, word) {
			marginals[tag] *= alpha
			if counts != nil && alpha > 0 {
				row := counts[m.at(tag, 0):][:len(share)]
				for next, s := range share {
					row[next] += alpha * s
				}
			}
		}
	}
	if counts != nil {
		for i := range counts {
			counts[i] *= m.factors[i]
		}
		for tag, p := range last {
			counts[m.at(tag, m.End())] = p
		}
	}
}
