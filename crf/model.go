package crf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Limits, well above real use.
const (
	MaxTags  = 2048
	MaxNBest = 10_000
	MaxScore = 1e100 // in magnitude, so that no sum over a sentence overflows
)

// Every error of this package wraps one of these.
var (
	ErrShape      = errors.New("crf: wrong shape")
	ErrScore      = errors.New("crf: unusable score")
	ErrTag        = errors.New("crf: bad tag")
	ErrImpossible = errors.New("crf: the constraints allow no such sequence")
)

var never = math.Inf(-1)

// A Model is the transition scores of a CRF and the moves that it forbids.
// States 0 to K-1 are the tags; Start and End follow them.
//
// Any number of goroutines may share a Model while none changes it. A lattice
// keeps the transitions that it was made or Reset with.
type Model struct {
	tags        int
	transitions []float64 // [K+2][K+2], from × to
	forbidden   []bool    // likewise

	// Derived by refresh, in new memory each time.
	current    *Model    // a copy for lattices, which never changes
	moves      []float64 // transitions, with -Inf where forbidden
	into       [][]move  // for each state, the tags that may precede it
	bestInto   []float64 // for each state, the highest score among those
	factors    []float64 // exp(moves - peak)
	factorsT   []float64 // [K+2][K], to × from
	peak       float64
	wide       bool // the moves differ too much for scaled probabilities
	neverStuck bool // some tag can fill a sentence of any length
}

type move struct {
	from  int
	score float64
}

// New returns a model over the given number of tags, with every transition
// allowed and scored zero.
func New(tags int) (*Model, error) {
	if tags < 1 || tags > MaxTags {
		return nil, fmt.Errorf("%w: %d tags, want 1 to %d", ErrShape, tags, MaxTags)
	}
	states := tags + 2
	m := &Model{
		tags:        tags,
		transitions: make([]float64, states*states),
		forbidden:   make([]bool, states*states),
	}
	m.refresh()
	return m, nil
}

// NewIOB2 returns a model over tags named "O", "B-X" and "I-X", numbered as
// given, in which I-X can follow only B-X or I-X.
func NewIOB2(names []string) (*Model, error) {
	m, err := New(len(names))
	if err != nil {
		return nil, err
	}
	for to, name := range names {
		kind, inside := strings.CutPrefix(name, "I-")
		if !inside {
			if name != "O" && !strings.HasPrefix(name, "B-") {
				return nil, fmt.Errorf("%w: %q is not O, B-… or I-…", ErrTag, name)
			}
			continue
		}
		begin := "B-" + kind
		m.forbidden[m.at(m.Start(), to)] = true
		for from, before := range names {
			m.forbidden[m.at(from, to)] = before != name && before != begin
		}
	}
	m.refresh()
	return m, nil
}

// Tags returns K, the number of tags.
func (m *Model) Tags() int { return m.tags }

// Start returns the state before a sentence's first word, K.
func (m *Model) Start() int { return m.tags }

// End returns the state after a sentence's last word, K+1.
func (m *Model) End() int { return m.tags + 1 }

// Transitions returns a copy of the (K+2)×(K+2) scores: the move from state i
// to state j is at i*(K+2)+j.
func (m *Model) Transitions() []float64 { return slices.Clone(m.transitions) }

// SetTransitions replaces all the scores, laid out as Transitions returns them.
// Forbidden moves stay forbidden.
func (m *Model) SetTransitions(scores []float64) error {
	if len(scores) != len(m.transitions) {
		return fmt.Errorf("%w: %d transitions, want (%d+2)² = %d", ErrShape, len(scores), m.tags, len(m.transitions))
	}
	for i, score := range scores {
		if !(math.Abs(score) <= MaxScore) {
			return fmt.Errorf("%w: %v from state %d to %d", ErrScore, score, i/(m.tags+2), i%(m.tags+2))
		}
	}
	copy(m.transitions, scores)
	m.refresh()
	return nil
}

// SetTransition sets the score of one move.
func (m *Model) SetTransition(from, to int, score float64) error {
	if err := m.checkMove(from, to); err != nil {
		return err
	}
	scores := m.Transitions()
	scores[m.at(from, to)] = score
	return m.SetTransitions(scores)
}

// Forbid gives probability zero to every sequence that makes this move.
func (m *Model) Forbid(from, to int) error {
	if err := m.checkMove(from, to); err != nil {
		return err
	}
	m.forbidden[m.at(from, to)] = true
	m.refresh()
	return nil
}

// Allows reports whether a move exists and is not forbidden. With Transitions, it is all that a saved model needs.
func (m *Model) Allows(from, to int) bool {
	return m.checkMove(from, to) == nil && !m.forbidden[m.at(from, to)]
}

func (m *Model) at(from, to int) int { return from*(m.tags+2) + to }

func (m *Model) checkMove(from, to int) error {
	if from < 0 || from > m.Start() || to < 0 || to > m.End() || to == m.Start() {
		return fmt.Errorf("%w: no move from state %d to %d among %d tags", ErrTag, from, to, m.tags)
	}
	return nil
}

func (m *Model) checkTags(tags []int) error {
	for _, tag := range tags {
		if tag < 0 || tag >= m.tags {
			return fmt.Errorf("%w: %d is not among 0 to %d", ErrTag, tag, m.tags-1)
		}
	}
	return nil
}

func (m *Model) refresh() {
	states := m.tags + 2
	m.moves, m.factors, m.factorsT = make([]float64, states*states), make([]float64, states*states), make([]float64, states*m.tags)
	m.into, m.bestInto = make([][]move, states), make([]float64, states)
	m.peak = never
	for from := range states {
		for to := range states {
			i := m.at(from, to)
			m.moves[i] = m.transitions[i]
			if m.forbidden[i] || from == m.End() || to == m.Start() {
				m.moves[i] = never
			} else if m.moves[i] > m.peak {
				m.peak = m.moves[i]
			}
		}
	}
	m.wide = false
	for i, score := range m.moves {
		if score > never {
			m.factors[i] = math.Exp(score - m.peak)
			m.wide = m.wide || m.factors[i] < smallestFactor
		}
	}
	for to := range states {
		m.into[to], m.bestInto[to] = make([]move, 0, m.tags), never
		for from := range m.tags {
			m.factorsT[to*m.tags+from] = m.factors[m.at(from, to)]
			if score := m.moves[m.at(from, to)]; score > never {
				m.into[to] = append(m.into[to], move{from, score})
				m.bestInto[to] = max(m.bestInto[to], score)
			}
		}
	}
	m.neverStuck = false
	for tag := range m.tags {
		loop := m.moves[m.at(m.Start(), tag)] + m.moves[m.at(tag, tag)] + m.moves[m.at(tag, m.End())]
		m.neverStuck = m.neverStuck || loop > never
	}
	m.current = new(Model)
	*m.current = *m
}
