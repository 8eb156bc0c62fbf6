package active

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/crf"
)

var threeTags = []string{"O", "B-PER", "I-PER"}

func candidate(t *testing.T, model *crf.Model, scores [][]float64) *Candidate {
	lattice, err := model.Lattice(scores)
	require.NoError(t, err)
	return &Candidate{Words: make([]string, len(scores)), Lattice: lattice}
}

func proposal(t *testing.T, s Strategy, c *Candidate) Proposal {
	p, err := s.Propose(c)
	require.NoError(t, err)
	return p
}

// enumerate returns the probability of every sequence, the highest first.
func enumerate(model *crf.Model, scores [][]float64) []float64 {
	var (
		all  []float64
		sum  float64
		walk func(word, previous int, score float64)
	)
	move := func(from, to int) float64 { return model.Transitions()[from*(model.Tags()+2)+to] }
	walk = func(word, previous int, score float64) {
		if word == len(scores) {
			all = append(all, math.Exp(score+move(previous, model.End())))
			sum += all[len(all)-1]
			return
		}
		for tag, emitted := range scores[word] {
			walk(word+1, tag, score+move(previous, tag)+emitted)
		}
	}
	walk(0, model.Start(), 0)
	for i := range all {
		all[i] /= sum
	}
	slices.Sort(all)
	slices.Reverse(all)
	return all
}

func TestScoresEqualEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	normals := func(n int) (values []float64) {
		for range n {
			values = append(values, 2*rng.NormFloat64())
		}
		return values
	}
	for trial := range 50 {
		model, err := crf.New(3)
		require.NoError(t, err)
		require.NoError(t, model.SetTransitions(normals(25)))
		words := 1 + trial%5
		scores := slices.Collect(slices.Chunk(normals(3*words), 3))
		p, c := enumerate(model, scores), candidate(t, model, scores)
		entropy := func(n int) (sum float64) {
			for _, x := range p[:min(n, len(p))] {
				sum -= x * math.Log(x)
			}
			return sum
		}
		score := func(s Strategy) float64 { return proposal(t, s, c).Score }
		normalised, gap, best16 := math.Exp(-score(NLC())), math.Exp(-score(Margin())), math.Exp(score(SE()))
		assert.InDelta(t, p[0]/float64(words), normalised, 1e-9)
		assert.InDelta(t, p[0]-p[1], gap, 1e-9)
		assert.InDelta(t, entropy(16), best16, 1e-9)
		assert.InDelta(t, -math.Log(p[0])/float64(words), score(MNLP()), 1e-9)
		assert.InDelta(t, entropy(len(p)), score(Entropy()), 1e-9)
	}
}

func TestLongSentencesRankRightly(t *testing.T) {
	model, err := crf.New(3)
	require.NoError(t, err)
	// No sequence of either has a probability that a float64 can hold.
	surer := candidate(t, model, slices.Repeat([][]float64{{1, 0, -1}}, 5000))
	vaguer := candidate(t, model, slices.Repeat([][]float64{{0.9, 0, -1}}, 5000))
	for name, s := range map[string]Strategy{"nlc": NLC(), "margin": Margin(), "mnlp": MNLP(), "entropy": Entropy()} {
		assert.Greater(t, proposal(t, s, vaguer).Score, proposal(t, s, surer).Score, name)
	}
	// The 16 best of the vaguer one hold less of the probability, so their entropy is the smaller.
	assert.Less(t, proposal(t, SE(), vaguer).Score, proposal(t, SE(), surer).Score)
	assert.False(t, math.IsInf(proposal(t, SE(), vaguer).Score, 0))
}

func TestASpanIsTheDoubtWithWholeEntities(t *testing.T) {
	model, err := crf.NewIOB2(threeTags)
	require.NoError(t, err)
	kinds := map[rune][]float64{'.': {20, 0, 0}, 'B': {0, 20, 0}, 'I': {0, 0, 20}, '?': {10.1, 10, -20}, 'i': {10, -20, 10.1}}
	for pattern, want := range map[string]string{
		"......?..?......": "?..?", "?.......": "?...", "..BIIIIIi": "BIIIIIi", "?.": "?.", "..?.?.?............?": "?.?.?",
	} {
		var scores [][]float64
		for _, kind := range pattern {
			scores = append(scores, kinds[kind])
		}
		p := proposal(t, Span(), candidate(t, model, scores))
		assert.Equal(t, want, pattern[p.Start:p.End], pattern)
	}
}

func TestNearDuplicatesGoToTheBack(t *testing.T) {
	var shortlist []Query
	for i, text := range []string{"سارا به كرمان رفت", "سارا به کرمان آمد", "مریم به یزد رفت"} {
		shortlist = append(shortlist, Query{Words: strings.Fields(text), Index: i, End: 4, Doubts: []float64{0.4, 0, 0.4, 0.01}})
	}
	Diverse(MNLP()).Arrange(shortlist)
	assert.Equal(t, []int{0, 2, 1}, []int{shortlist[0].Index, shortlist[1].Index, shortlist[2].Index})
}
