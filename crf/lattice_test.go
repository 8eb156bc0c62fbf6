package crf_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/crf"
)

func newModel(tb testing.TB, tags int) *crf.Model {
	m, err := crf.New(tags)
	require.NoError(tb, err)
	return m
}

func TestHundredThousandWords(t *testing.T) {
	const words = 100_000
	// The third tag is out of reach at -1000, which also forces the log engine.
	for _, third := range []float64{math.Inf(-1), -1000} {
		scores := slices.Repeat([][]float64{{math.Log(3), 0, third}}, words)
		l, err := newModel(t, 3).Lattice(scores)
		require.NoError(t, err)
		assert.InEpsilon(t, words*math.Log(4), l.LogPartition(), 1e-9)
		assert.InEpsilon(t, -words*(0.75*math.Log(0.75)+0.25*math.Log(0.25)), l.Entropy(), 1e-9)
		assert.InDeltaSlice(t, []float64{0.75, 0.25, 0}, l.Marginals()[0], 1e-9)
		best, err := l.NBest(3)
		require.NoError(t, err)
		assert.Equal(t, make([]int, words), best[0].Tags)
		assert.InEpsilon(t, words*math.Log(0.75), best[0].LogProbability, 1e-9)
		assert.InDelta(t, math.Log(3), best[0].LogProbability-best[2].LogProbability, 1e-6)
	}
}

func TestSmallDifferencesSurviveHugeScores(t *testing.T) {
	l, err := newModel(t, 2).Lattice([][]float64{{1e90, 1e90}, {0, math.Log(3)}, {-1e90, 1e90}})
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1, 1}, l.Viterbi(nil))
	got, err := l.LogProbability([]int{1, 1, 1})
	require.NoError(t, err)
	assert.InDelta(t, 0.5*0.75, math.Exp(got), 1e-12)
	assert.InDeltaSlice(t, []float64{0.25, 0.75}, l.Marginals()[1], 1e-12)
}

func TestAPathFarBehindCanStillWin(t *testing.T) {
	m := newModel(t, 2)
	require.NoError(t, m.Forbid(0, 1))
	scores := append(slices.Repeat([][]float64{{0, -100}}, 10), slices.Repeat([][]float64{{-100, 0}}, 11)...)
	l, err := m.Lattice(scores)
	require.NoError(t, err)
	assert.InDelta(t, -1000, l.LogPartition(), 1e-9)
	assert.InDelta(t, 1, l.Marginals()[0][1], 1e-9)
}

func TestIOB2(t *testing.T) {
	m, err := crf.NewIOB2([]string{"O", "B-A", "I-A", "B-B", "I-B"})
	require.NoError(t, err)
	l, err := m.Lattice([][]float64{make([]float64, 5), make([]float64, 5)})
	require.NoError(t, err)
	assert.InDelta(t, math.Log(3*3+2), l.LogPartition(), 1e-12)
	for _, illegal := range [][]int{{2, 2}, {0, 2}, {1, 4}} {
		_, err = l.Loss(illegal, nil)
		require.ErrorIs(t, err, crf.ErrImpossible)
	}
	_, err = crf.NewIOB2([]string{"O", "S-A"})
	require.ErrorIs(t, err, crf.ErrTag)
}

func second[T any](_ T, err error) error { return err }

func TestBadInput(t *testing.T) {
	m := newModel(t, 2)
	l, err := m.Lattice([][]float64{{0, 0}})
	require.NoError(t, err)
	for want, errs := range map[error][]error{
		crf.ErrShape: {
			second(crf.New(0)), second(crf.New(crf.MaxTags + 1)), m.SetTransitions(make([]float64, 4)),
			second(m.Lattice([][]float64{{0}})), new(crf.Lattice).Reset(m, make([]float32, 3)),
			second(l.Loss([]int{0, 0}, nil)), second(l.PartialLoss(nil, nil)), second(l.NBest(0)),
			second(l.NBest(crf.MaxNBest + 1)), second(l.SpanProbability(1, []int{0})), second(l.SpanProbability(-1, nil)),
		},
		crf.ErrScore: {
			second(m.Lattice([][]float64{{0, math.NaN()}})), second(m.Lattice([][]float64{{0, math.Inf(1)}})),
			second(m.Lattice([][]float64{{0, -1e101}})), m.SetTransition(0, 1, math.NaN()),
		},
		crf.ErrTag: {
			second(l.Loss([]int{2}, nil)), second(l.LogProbability([]int{-1})), second(l.Restrict([][]int{{2}})),
			second(l.SpanProbability(0, []int{2})), m.Forbid(m.End(), 0), m.SetTransition(0, m.Start(), 1),
		},
		crf.ErrImpossible: {second(m.Lattice([][]float64{{math.Inf(-1), math.Inf(-1)}}))},
	} {
		for i, err := range errs {
			require.ErrorIs(t, err, want, "case %d", i)
		}
	}
}

func TestAFailedResetLeavesAnEmptySentence(t *testing.T) {
	var l crf.Lattice
	require.NoError(t, l.Reset(newModel(t, 2), []float32{1, 2}))
	require.Error(t, l.Reset(newModel(t, 2), []float32{1, float32(math.NaN())}))
	assert.Empty(t, l.Viterbi(nil))
	assert.Empty(t, l.Marginals())
	assert.Zero(t, l.Entropy())
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	m, rng := newModel(t, 13), rand.New(rand.NewPCG(1, 2))
	scores, gold, allowed := make([]float32, 13*40), make([]int, 40), make([][]int, 40)
	for i := range scores {
		scores[i] = float32(rng.NormFloat64())
	}
	var (
		l    crf.Lattice
		grad crf.Gradient
		err  [3]error
	)
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		err[0] = l.Reset(m, scores)
		_, err[1] = l.Loss(l.Viterbi(gold[:0]), &grad)
		_, err[2] = l.PartialLoss(allowed, &grad)
		l.Marginals()
		l.Entropy()
	}))
	assert.Equal(t, [3]error{}, err)
}

func TestALatticeKeepsItsTransitions(t *testing.T) {
	m := newModel(t, 2)
	l, err := m.Lattice([][]float64{{0, 0}, {0, 0}})
	require.NoError(t, err)
	require.NoError(t, m.SetTransition(0, 1, 3))
	require.NoError(t, m.Forbid(1, 1))
	loss, err := l.Loss([]int{1, 1}, new(crf.Gradient))
	require.NoError(t, err)
	assert.InDelta(t, math.Log(4), loss, 1e-12)
	assert.Equal(t, []bool{true, false, false}, []bool{m.Allows(0, 1), m.Allows(1, 1), m.Allows(0, m.Start())})
}
