package active

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"persner/crf"
)

// A Strategy says what to ask about a sentence, and how much that is worth.
type Strategy interface {
	// Propose is called from several goroutines. The candidate lasts only for the call.
	Propose(*Candidate) (Proposal, error)
}

// A Candidate is a sentence of the pool, as the model sees it.
type Candidate struct {
	Words []string // never empty
	// Lattice is the model's distribution over the tags: 0 is O, and each type's B-,
	// which is odd, comes before its I-. It is nil only for Random, which needs no model.
	// Recognizer.TagSet names them.
	Lattice *crf.Lattice

	seed, index uint64
}

// Random returns a number from 0 to below 1 that depends only on the seed and the sentence's place in the pool.
func (c *Candidate) Random() float64 {
	var source rand.PCG
	source.Seed(c.seed, c.index*0x9e3779b97f4a7c15)
	return float64(source.Uint64()>>11) / (1 << 53)
}

// A Proposal is a stretch of a sentence and its worth.
type Proposal struct {
	Start, End int     // in words, End exclusive; 0 and 0 is the whole sentence
	Score      float64 // the highest is asked first; only the order counts
	// Doubts, which may be nil, is for an Arranger: how unsure the model is of each word of the stretch.
	Doubts []float64
}

// An Arranger is a Strategy with a rule for the batch as a whole.
type Arranger interface {
	Strategy
	// Arrange gets a few budgets' worth of the best queries, best first, and
	// puts them in the order in which to ask.
	Arrange(shortlist []Query)
}

// A Rating is a Strategy that asks for whole sentences. Like any of your own, it needs a model.
type Rating func(*Candidate) (float64, error)

// Propose implements [Strategy].
func (r Rating) Propose(c *Candidate) (Proposal, error) {
	score, err := r(c)
	return Proposal{End: len(c.Words), Score: score}, err
}

// Random is the baseline.
func Random() Strategy { return random{} }

type random struct{}

func (random) Propose(c *Candidate) (Proposal, error) {
	return Proposal{End: len(c.Words), Score: c.Random()}, nil
}

// ErrNoModel is a strategy that needs a model, when there is none.
var ErrNoModel = errors.New("this strategy needs a model; without one, use random or varied")

func needsModel(s Strategy) bool {
	if d, ok := s.(diverse); ok {
		s = d.Strategy
	}
	_, isRandom := s.(random)
	return !isRandom
}

// Default is the strategy that learns the most from each labelled word: [Span], made [Diverse].
func Default() Strategy { return Diverse(Span()) }

func named() map[string]Strategy {
	return map[string]Strategy{
		"random": Random(), "nlc": NLC(), "margin": Margin(), "se": SE(), "mnlp": MNLP(), "entropy": Entropy(),
		"varied": Diverse(Random()), "diverse": Diverse(MNLP()), "span": Span(), "default": Default(),
	}
}

// Names lists what [Named] knows.
func Names() []string { return slices.Sorted(maps.Keys(named())) }

// Named returns a strategy by its name on the command line.
func Named(name string) (Strategy, error) {
	if strategy, known := named()[name]; known {
		return strategy, nil
	}
	return nil, fmt.Errorf("no strategy is called %q; there are %v", name, Names())
}
