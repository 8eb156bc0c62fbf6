package crf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/crf"
)

// A problem is small enough to list every sequence of.
type problem struct {
	tags        int
	transitions []float64
	forbidden   [][2]int
	scores      [][]float64
}

func randomProblem(rng *rand.Rand, spread float64) problem {
	p := problem{tags: 1 + rng.IntN(5)}
	for range (p.tags + 2) * (p.tags + 2) {
		p.transitions = append(p.transitions, rng.NormFloat64()*spread)
	}
	for range rng.IntN(4) {
		p.forbidden = append(p.forbidden, [2]int{rng.IntN(p.tags + 1), rng.IntN(p.tags)})
	}
	for range rng.IntN(6) {
		row := make([]float64, p.tags)
		for tag := range row {
			if row[tag] = rng.NormFloat64() * spread; rng.IntN(12) == 0 {
				row[tag] = math.Inf(-1)
			}
		}
		p.scores = append(p.scores, row)
	}
	return p
}

func (p problem) lattice(t *testing.T) (*crf.Lattice, error) {
	m, err := crf.New(p.tags)
	require.NoError(t, err)
	for _, move := range p.forbidden {
		require.NoError(t, m.Forbid(move[0], move[1]))
	}
	require.NoError(t, m.SetTransitions(p.transitions))
	return m.Lattice(p.scores)
}

// enumerate lists the allowed sequences, best first, and returns log Z.
func (p problem) enumerate() ([]crf.Path, float64) {
	var paths []crf.Path
	var extend func(tags []int, previous int, score float64)
	extend = func(tags []int, previous int, score float64) {
		if len(tags) == len(p.scores) {
			paths = append(paths, crf.Path{Tags: slices.Clone(tags), LogProbability: score + p.transitions[previous*(p.tags+2)+p.tags+1]})
			return
		}
		for tag, emission := range p.scores[len(tags)] {
			if !math.IsInf(emission, -1) && !slices.Contains(p.forbidden, [2]int{previous, tag}) {
				extend(append(tags, tag), tag, score+emission+p.transitions[previous*(p.tags+2)+tag])
			}
		}
	}
	extend(nil, p.tags, 0)
	if len(paths) == 0 {
		return nil, 0
	}
	sort.Slice(paths, func(a, b int) bool { return paths[a].LogProbability > paths[b].LogProbability })
	sum := 0.0
	for _, path := range paths {
		sum += math.Exp(path.LogProbability - paths[0].LogProbability)
	}
	logZ := paths[0].LogProbability + math.Log(sum)
	for i := range paths {
		paths[i].LogProbability -= logZ
	}
	return paths, logZ
}

func mass(paths []crf.Path, keep func(tags []int) bool) float64 {
	sum := 0.0
	for _, path := range paths {
		if keep(path.Tags) {
			sum += path.Probability()
		}
	}
	return sum
}

// allowing returns tag sets that contain the given sequence.
func allowing(rng *rand.Rand, tags []int, count int) [][]int {
	allowed := make([][]int, len(tags))
	for word, tag := range tags {
		allowed[word] = [][]int{nil, {tag}, {rng.IntN(count), tag}}[rng.IntN(3)]
	}
	return allowed
}

// The spreads reach the scaled engine, the border, and the log engine.
func eachProblem(t *testing.T, check func(t *testing.T, rng *rand.Rand, p problem, l *crf.Lattice, paths []crf.Path, logZ float64)) {
	for _, spread := range []float64{0.3, 3, 40, 2000} {
		t.Run(fmt.Sprint("spread ", spread), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, uint64(spread)))
			for range 150 {
				p := randomProblem(rng, spread)
				paths, logZ := p.enumerate()
				l, err := p.lattice(t)
				if len(paths) == 0 {
					require.ErrorIs(t, err, crf.ErrImpossible)
					continue
				}
				require.NoError(t, err)
				check(t, rng, p, l, paths, logZ)
			}
		})
	}
}

func TestProbabilitiesEqualEnumeration(t *testing.T) {
	eachProblem(t, func(t *testing.T, rng *rand.Rand, _ problem, l *crf.Lattice, paths []crf.Path, logZ float64) {
		require.InDelta(t, logZ, l.LogPartition(), 1e-9)
		entropy := 0.0
		for _, path := range paths {
			got, err := l.LogProbability(path.Tags)
			require.NoError(t, err)
			require.InDelta(t, path.LogProbability, got, 1e-9)
			entropy -= path.Probability() * path.LogProbability
		}
		require.InDelta(t, entropy, l.Entropy(), 1e-9)
		for word, row := range l.Marginals() {
			for tag, got := range row {
				require.InDelta(t, mass(paths, func(tags []int) bool { return tags[word] == tag }), got, 1e-9)
			}
		}
		start := rng.IntN(l.Len() + 1)
		span := paths[rng.IntN(min(3, len(paths)))].Tags[start : start+rng.IntN(l.Len()-start+1)]
		got, err := l.SpanProbability(start, span)
		require.NoError(t, err)
		require.InDelta(t, mass(paths, func(tags []int) bool { return slices.Equal(tags[start:][:len(span)], span) }), got, 1e-9)
	})
}

func TestDecodingEqualsEnumeration(t *testing.T) {
	eachProblem(t, func(t *testing.T, rng *rand.Rand, _ problem, l *crf.Lattice, paths []crf.Path, _ float64) {
		require.Equal(t, paths[0].Tags, l.Viterbi(nil))
		n := 1 + rng.IntN(40)
		got, err := l.NBest(n)
		require.NoError(t, err)
		require.Len(t, got, min(n, len(paths)))
		for i, path := range got {
			// Two orders of the same moves can tie, so compare each path with its own entry.
			own := slices.IndexFunc(paths, func(p crf.Path) bool { return slices.Equal(p.Tags, path.Tags) })
			require.InDelta(t, paths[own].LogProbability, path.LogProbability, 1e-9)
			require.InDelta(t, paths[i].LogProbability, path.LogProbability, 1e-9)
			require.False(t, slices.ContainsFunc(got[:i], func(p crf.Path) bool { return slices.Equal(p.Tags, path.Tags) }))
		}
	})
}

func TestRestrictionEqualsEnumeration(t *testing.T) {
	eachProblem(t, func(t *testing.T, rng *rand.Rand, p problem, l *crf.Lattice, paths []crf.Path, logZ float64) {
		allowed := allowing(rng, paths[rng.IntN(len(paths))].Tags, p.tags)
		for word, tags := range allowed {
			for tag := range p.scores[word] {
				if tags != nil && !slices.Contains(tags, tag) {
					p.scores[word][tag] = math.Inf(-1)
				}
			}
		}
		kept, keptLogZ := p.enumerate()
		loss, err := l.PartialLoss(allowed, nil)
		require.NoError(t, err)
		require.InDelta(t, logZ-keptLogZ, loss, 1e-9)
		restricted, err := l.Restrict(allowed)
		require.NoError(t, err)
		require.InDelta(t, keptLogZ, restricted.LogPartition(), 1e-9)
		require.Equal(t, kept[0].Tags, restricted.Viterbi(nil))
	})
}

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	eachProblem(t, func(t *testing.T, rng *rand.Rand, p problem, l *crf.Lattice, paths []crf.Path, _ float64) {
		gold := paths[rng.IntN(len(paths))].Tags
		allowed := allowing(rng, gold, p.tags)
		for _, loss := range []func(*crf.Lattice, *crf.Gradient) (float64, error){
			func(l *crf.Lattice, g *crf.Gradient) (float64, error) { return l.Loss(gold, g) },
			func(l *crf.Lattice, g *crf.Gradient) (float64, error) { return l.PartialLoss(allowed, g) },
		} {
			var grad crf.Gradient
			_, err := loss(l, &grad)
			require.NoError(t, err)
			slope := func(x *float64) float64 {
				const step = 1e-4
				was, sum := *x, 0.0
				for _, sign := range []float64{1, -1} {
					*x = was + sign*step
					moved, err := p.lattice(t)
					require.NoError(t, err)
					value, err := loss(moved, nil)
					require.NoError(t, err)
					sum += sign * value
				}
				*x = was
				return sum / (2 * step)
			}
			for i := range p.transitions {
				assert.InDelta(t, slope(&p.transitions[i]), grad.Transitions[i], 1e-6)
			}
			for i, got := range grad.Scores {
				assert.InDelta(t, slope(&p.scores[i/p.tags][i%p.tags]), got, 1e-6)
			}
		}
	})
}
