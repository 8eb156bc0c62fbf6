package active_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
	"persner/active"
	"persner/dataset"
	"persner/encoder/sparse"
)

func read(t *testing.T, name string) []dataset.Sentence {
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{Pool: true}, "../testdata/"+name)
	require.NoError(t, err)
	return sentences
}

func quick() *sparse.Architecture {
	a := sparse.New()
	a.MinSteps, a.Rate = 0, 0.1
	return a
}

func model(t *testing.T) *persner.Recognizer {
	m, err := persner.Train(t.Context(), quick(), read(t, "train.conll")[:20], persner.TrainOptions{})
	require.NoError(t, err)
	return m
}

func TestSelectKeepsTheBestOfALongStream(t *testing.T) {
	const size = 100_003 // a prime, so that the scores are a permutation
	pool := func(yield func(active.Item, error) bool) {
		for i := 0; i < size && yield(active.Item{Words: []string{strconv.Itoa(i * 7919 % size), "."}}, nil); i++ { //nolint:revive // the condition does the work
		}
	}
	byNumber := active.Rating(func(c *active.Candidate) (float64, error) { return strconv.ParseFloat(c.Words[0], 64) })
	queries, err := active.Select(t.Context(), model(t), pool, active.SelectOptions{Strategy: byNumber, Budget: active.Budget{Words: 41}})
	require.NoError(t, err)
	require.Len(t, queries, 20)
	for i, q := range queries {
		assert.Equal(t, strconv.Itoa(size-1-i), q.Words[0])
		assert.Equal(t, size-1-i, q.Index*7919%size)
		assert.Len(t, q.Guess, 2)
	}
}

func TestSelectNeverOffersASentenceTwice(t *testing.T) {
	raw := read(t, "raw.txt")
	var arabic []dataset.Sentence
	for _, s := range raw {
		arabic = append(arabic, dataset.Sentence{Words: strings.Fields(strings.ReplaceAll(strings.Join(s.Words, " "), "ی", "ي"))})
	}
	pool := active.PoolOf(slices.Repeat(slices.Concat(raw, arabic), 10))
	for _, m := range []*persner.Recognizer{nil, model(t)} {
		options := active.SelectOptions{Budget: active.Budget{Sentences: 40}}
		for _, want := range []int{40, 40, 40, 30, 0} {
			queries, err := active.Select(t.Context(), m, pool, options)
			require.NoError(t, err)
			require.Len(t, queries, want)
			for _, q := range queries {
				options.Seen = append(options.Seen, q.Task().Sentence)
			}
		}
		assert.Equal(t, len(raw), dataset.Overlap(options.Seen, raw))
	}
}

type proposing active.Proposal

func (p proposing) Propose(*active.Candidate) (active.Proposal, error) {
	return active.Proposal(p), nil
}

func TestSelectRefusesWhatCannotWork(t *testing.T) {
	pool, one := active.PoolOf(read(t, "raw.txt")), active.Budget{Sentences: 1}
	_, err := active.Select(t.Context(), nil, pool, active.SelectOptions{Strategy: active.NLC(), Budget: one})
	require.ErrorIs(t, err, active.ErrNoModel)
	_, err = active.Select(t.Context(), nil, pool, active.SelectOptions{})
	require.ErrorContains(t, err, "budget")
	_, err = active.Select(t.Context(), model(t), pool, active.SelectOptions{Strategy: active.Diverse(proposing{End: 999}), Budget: one})
	assert.ErrorContains(t, err, "words 0 to 999")
}

func rounds(t *testing.T, l active.Loop) (all []active.Round) {
	sentences := read(t, "train.conll")
	l.Learner, l.Oracle = active.Training{Architecture: quick()}, active.Gold(sentences)
	require.NoError(t, l.Run(t.Context(), active.PoolOf(sentences), func(r active.Round) error {
		all = append(all, r)
		return nil
	}))
	return all
}

func TestThePapersProtocolEmptiesThePool(t *testing.T) {
	var sizes []int
	for _, r := range rounds(t, active.Loop{Protocol: active.PaperProtocol(), Strategy: active.NLC()}) {
		sizes = append(sizes, r.Sentences)
		assert.Zero(t, r.Context)
	}
	assert.Equal(t, []int{2, 18, 34, 50, 66, 82, 98, 114, 130, 146, 160}, sizes)
}

func TestEveryLabelledWordCountsAndEntitiesStayWhole(t *testing.T) {
	gold := map[string][]string{}
	for _, s := range read(t, "train.conll") {
		gold[s.Key()] = s.Tags
	}
	all := rounds(t, active.Loop{Start: 0.05, Step: active.Budget{Words: 30}, Rounds: 4, Strategy: proposing{End: 1}})
	require.Len(t, all, 5)
	for i, r := range all[1:] {
		labelled := 0
		for _, s := range r.Labelled {
			assert.Subset(t, dataset.Spans(gold[s.Key()]), dataset.Spans(s.Tags))
			labelled += len(slices.DeleteFunc(slices.Clone(s.Tags), func(tag string) bool { return tag == dataset.Unlabelled }))
		}
		assert.Equal(t, labelled, r.Words)
		assert.Equal(t, 30, r.Words-all[i].Words)
		assert.Less(t, r.Sentences-all[i].Sentences, 30, "finishing a name costs words")
		assert.Equal(t, dataset.Count(r.Labelled).Words, r.Words+r.Context)
	}
}

func TestAgreementStopsTheLoop(t *testing.T) {
	all := rounds(t, active.Loop{Start: 0.02, SentenceShare: 0.1, StopAt: active.Settled})
	require.Less(t, len(all), 8)
	last, before := all[len(all)-1], all[len(all)-2]
	assert.Less(t, before.Agreement, float64(active.Settled))
	agreement, err := active.Agreement(t.Context(), before.Model, last.Model, active.PoolOf(read(t, "train.conll")))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, agreement, float64(active.Settled))
	assert.InDelta(t, agreement, last.Agreement, 1e-9)
}

func TestASimulationResumesToTheSamePoints(t *testing.T) {
	s := active.Simulation{
		Start: 0.03, WordShare: 0.05, Rounds: 3, Architecture: quick(), Supervised: true, Seeds: []uint64{1, 2},
		Contenders: []active.Contender{{Name: "random", Strategy: active.Random()}, {Name: "default", Strategy: active.Default()}},
		Folds:      []dataset.Fold{{Train: read(t, "train.conll"), Test: read(t, "test.conll")}},
	}
	want, err := active.Simulate(t.Context(), s)
	require.NoError(t, err)
	require.Len(t, want, 2*2*4+2)
	curves := active.Curves(want)
	assert.Equal(t, curves[0].Rounds[0], curves[1].Rounds[0], "both start from the same sentences")
	assert.Greater(t, curves[1].Rounds[3].WordF1.Mean, curves[0].Rounds[3].WordF1.Mean)
	assert.InDelta(t, 100, curves[2].Rounds[0].Words, 0)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.Dir, s.Progress = t.TempDir(), func(p persner.Progress) {
		if p.Stage == "default, fold 1, seed 1, round 2: training" {
			cancel()
		}
	}
	_, err = active.Simulate(ctx, s)
	require.ErrorIs(t, err, context.Canceled)
	s.Progress = func(p persner.Progress) { assert.NotContains(t, p.Stage, "random") }
	got, err := active.Simulate(t.Context(), s)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func ExampleSelect() {
	pool, _ := dataset.FromText("سارا آمد. باران تا صبح ادامه داشت. سارا آمد.")
	queries, _ := active.Select(context.Background(), nil, active.PoolOf(pool), active.SelectOptions{
		Budget: active.Budget{Sentences: 10}, Seen: pool[1:2],
	})
	for _, q := range queries {
		fmt.Println(q.Text)
	}
	// Output: سارا آمد.
}

func TestAnEditedStrategyDoesNotGetTheOldOnesRounds(t *testing.T) {
	simulation := active.Simulation{
		Start: 0.1, SentenceShare: 0.1, Rounds: 1, Architecture: quick(), Dir: t.TempDir(),
		Folds: []dataset.Fold{{Train: read(t, "train.conll"), Test: read(t, "test.conll")}},
	}
	var words []int
	for _, sign := range []float64{1, -1} {
		byLength := active.Rating(func(c *active.Candidate) (float64, error) { return sign * float64(len(c.Words)), nil })
		simulation.Contenders = []active.Contender{{Name: "mine", Strategy: byLength}}
		points, err := active.Simulate(t.Context(), simulation)
		require.NoError(t, err)
		words = append(words, points[1].Words)
	}
	assert.Greater(t, words[0], words[1])
}
