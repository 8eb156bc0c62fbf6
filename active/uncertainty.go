package active

// Ratings of whole sentences. The probabilities of a long sentence underflow, so the
// paper's three are given as logarithms, which keep their order.

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// NLC is the paper's normalised least confidence, 1 - P(best)/N for N words.
// Its score is -log(1 - NLC). It prefers long sentences.
func NLC() Strategy {
	return Rating(func(c *Candidate) (float64, error) {
		best, err := bestLogProbability(c)
		return math.Log(float64(len(c.Words))) - best, err
	})
}

// MNLP is -log P(best)/N (Shen et al. 2017), which has no taste for length.
func MNLP() Strategy {
	return Rating(func(c *Candidate) (float64, error) {
		best, err := bestLogProbability(c)
		return -best / float64(len(c.Words)), err
	})
}

func bestLogProbability(c *Candidate) (float64, error) {
	var buffer [128]int
	return c.Lattice.LogProbability(c.Lattice.Viterbi(buffer[:0]))
}

// Margin prefers a small gap between the two best sequences. Its score is -log(P₁ - P₂).
func Margin() Strategy {
	return Rating(func(c *Candidate) (float64, error) {
		paths, err := c.Lattice.NBest(2)
		if len(paths) < 2 {
			return 0, err
		}
		first, second := paths[0].LogProbability, paths[1].LogProbability
		return -first - math.Log(-math.Expm1(min(0, second-first))), nil
	})
}

// SE is the paper's sequence entropy, -Σ P log P over the 16 best sequences. Its score is log SE.
func SE() Strategy {
	return Rating(func(c *Candidate) (float64, error) {
		paths, err := c.Lattice.NBest(16)
		if err != nil {
			return 0, err
		}
		terms := make([]float64, len(paths))
		for i, path := range paths {
			terms[i] = path.LogProbability + math.Log(math.Abs(path.LogProbability))
		}
		return floats.LogSumExp(terms), nil
	})
}

// Entropy is the exact entropy over all sequences.
func Entropy() Strategy {
	return Rating(func(c *Candidate) (float64, error) { return c.Lattice.Entropy(), nil })
}

// doubts returns the chance that each word's likeliest tag is wrong.
func doubts(c *Candidate) []float64 {
	all := make([]float64, len(c.Words))
	for word, marginals := range c.Lattice.Marginals() {
		all[word] = max(0, 1-floats.Max(marginals))
	}
	return all
}
