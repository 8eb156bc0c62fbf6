package crf

import "fmt"

// A Gradient receives the derivatives of a loss. Each call overwrites both
// slices, and reuses their memory.
type Gradient struct {
	Scores      []float64 // one word's K values after another's
	Transitions []float64 // laid out as Model.Transitions
}

// Loss returns the negative log-likelihood of the gold tags. Unless grad is
// nil it also fills the gradient: what the model expects minus what gold has.
// Gold tags that make a forbidden move are an [ErrImpossible].
func (l *Lattice) Loss(gold []int, grad *Gradient) (float64, error) {
	logProbability, err := l.LogProbability(gold)
	if err != nil {
		return 0, err
	}
	if logProbability == never {
		return 0, fmt.Errorf("%w: the gold tags are forbidden", ErrImpossible)
	}
	if grad != nil {
		l.expect(grad)
		m := l.model
		previous := m.Start()
		for word, tag := range gold {
			grad.Scores[word*m.tags+tag]--
			grad.Transitions[m.at(previous, tag)]--
			previous = tag
		}
		grad.Transitions[m.at(previous, m.End())]--
	}
	return -logProbability, nil
}

// PartialLoss is Loss for a partly labelled sentence: the negative log of the
// probability that each word has one of its allowed tags. An empty list allows
// every tag, and is what an unlabelled word gets.
func (l *Lattice) PartialLoss(allowed [][]int, grad *Gradient) (float64, error) {
	if l.clamped == nil {
		l.clamped = new(Lattice)
	}
	clamped := l.clamped
	if err := l.restrictInto(clamped, allowed); err != nil {
		return 0, err
	}
	if grad != nil {
		l.expect(grad)
		l.counts = resize(l.counts, len(grad.Transitions))
		clamped.backward(l.counts)
		for i, p := range clamped.marginals {
			grad.Scores[i] -= p
		}
		for i, count := range l.counts {
			grad.Transitions[i] -= count
		}
	}
	l.forward()
	return max(0, l.logZ-clamped.LogPartition()), nil
}

// expect sets grad to the gradient of log Z.
func (l *Lattice) expect(grad *Gradient) {
	grad.Transitions = resize(grad.Transitions, len(l.model.moves))
	l.backward(grad.Transitions)
	grad.Scores = append(grad.Scores[:0], l.marginals...)
}
