package vectors

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"persner/encoder"
)

func each(sentences ...[]string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for _, sentence := range sentences {
			if !yield(sentence, nil) {
				return
			}
		}
	}
}

// topics returns sentences that each use one of four sets of six words. No two words share an n-gram.
func topics() (sentences [][]string, topicOf map[string]int) {
	rng, topicOf := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	for range 2500 {
		topic, sentence := rng.IntN(4), make([]string, 1+rng.IntN(12))
		for i := range sentence {
			sentence[i] = fmt.Sprintf("%c%[1]c%[1]c", 'a'+6*topic+rng.IntN(6))
			topicOf[sentence[i]] = topic
		}
		sentences = append(sentences, sentence)
	}
	return sentences, topicOf
}

func small(kind Kind) Options {
	return Options{Kind: kind, Dim: 10, Epochs: 4, Sample: 1, Buckets: 5000, Threads: 1, Seed: 1}
}

func train(t *testing.T, sentences [][]string, options Options) *Vectors {
	v, err := Train(t.Context(), each(sentences...), options)
	require.NoError(t, err)
	return v
}

func TestEachKindGroupsTopicsAndRepeatsItself(t *testing.T) {
	sentences, topicOf := topics()
	for _, kind := range Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			var last encoder.Progress
			options := small(kind)
			options.Progress = func(p encoder.Progress) { last = p }
			v := train(t, sentences, options)
			assert.Positive(t, last.Total)
			assert.Equal(t, last.Total, last.Done)
			require.Len(t, topicOf, v.Len())
			shared := options
			shared.Threads = 3
			for _, trained := range []*Vectors{v, train(t, sentences, shared)} {
				for word, topic := range topicOf {
					for _, n := range trained.Nearest(word, 5) {
						assert.Equal(t, topic, topicOf[n.Word], "%s is near %s", n.Word, word)
					}
				}
			}
			if kind == GloVe || kind == HPCA {
				options = shared
			}
			assert.Equal(t, v, train(t, sentences, options))
			options.Seed++
			assert.NotEqual(t, lookup(v, "aaa"), lookup(train(t, sentences, options), "aaa"))
		})
	}
}

func TestFastTextPlacesAnUnknownWord(t *testing.T) {
	sentences, topicOf := topics()
	nearest := train(t, sentences, small(FastText)).Nearest("hhhh", 3)
	require.Len(t, nearest, 3)
	for _, n := range nearest {
		assert.Equal(t, topicOf["hhh"], topicOf[n.Word])
	}
}

func TestCountsAreOfNormalFormsWithinSentences(t *testing.T) {
	options := Options{Kind: HPCA, MinCount: 2, Window: 2}
	require.NoError(t, options.complete())
	run := &training{Options: options, ctx: t.Context()}
	require.NoError(t, run.readCorpus(each([]string{"b", "علی", "rare", "عل\u064a"}, nil, []string{"علی", "b"})))
	assert.Equal(t, []string{"علی", "b"}, run.words)
	rows, err := run.cooccurrences(2)
	require.NoError(t, err)
	assert.Equal(t, [][]cell{{{0, 2}, {1, 2.5}}, {{0, 2.5}}}, rows)
}

func TestHPCAEqualsDensePCA(t *testing.T) {
	sentences, _ := topics()
	options := Options{Kind: HPCA, Dim: 3, Window: 1}
	v := train(t, sentences, options)
	x := mat.NewDense(v.Len(), v.Len(), nil)
	for _, sentence := range sentences {
		for i := range sentence[1:] {
			a, _ := v.Index(sentence[i])
			b, _ := v.Index(sentence[i+1])
			x.Set(a, b, x.At(a, b)+1)
			x.Set(b, a, x.At(b, a)+1)
		}
	}
	counts := mat.DenseCopyOf(x)
	x.Apply(func(i, _ int, count float64) float64 { return math.Sqrt(count / mat.Sum(counts.RowView(i))) }, counts)
	var pca stat.PC
	require.True(t, pca.PrincipalComponents(x, nil))
	var projected, axes mat.Dense
	pca.VectorsTo(&axes)
	projected.Mul(x, &axes)
	for j := range v.Dim() {
		column := mat.Col(nil, j, &projected)
		for i, word := range v.Words() {
			assert.InDelta(t, math.Abs(column[i]-stat.Mean(column, nil)), math.Abs(float64(lookup(v, word)[j])), 1e-3)
		}
	}
}

func TestNoiseFollowsItsWeights(t *testing.T) {
	noise, rng := newAliasTable([]float64{1, 12, 0, 2, 5}), rand.NewPCG(1, 1)
	shares := make([]float64, 5)
	for range 100_000 {
		shares[noise.draw(rng.Uint64())] += 1e-5
	}
	assert.InDeltaSlice(t, []float64{0.05, 0.6, 0, 0.1, 0.25}, shares, 0.005)
}

func TestOddTextsTrain(t *testing.T) {
	long := make([]string, 3*chunkWords)
	for i := range long {
		long[i] = fmt.Sprint("w", i%7)
	}
	for _, kind := range Kinds() {
		options := Options{Kind: kind, MinCount: 1, MaxWords: 5, Epochs: 1, Buckets: 10, Threads: 1}
		assert.Equal(t, 5, train(t, [][]string{long}, options).Len())
		assert.Equal(t, 100, train(t, [][]string{{"a"}, {"b", "a"}}, options).Dim())
	}
}

func TestTrainingFaults(t *testing.T) {
	sentences, _ := topics()
	for message, options := range map[string]Options{
		"unknown kind": {Kind: "elmo"}, "dim is -1": {Dim: -1}, "rate is NaN": {Rate: math.NaN()}, "buckets is": {Buckets: 1 << 30},
		"subwords of 5 to 4": {MinN: 5, MaxN: 4}, "too little text": {MinCount: 1e6},
		"diverged": {Kind: CBOW, Rate: 10, Sample: 1, Threads: 1},
	} {
		_, err := Train(t.Context(), each(sentences...), options)
		require.ErrorContains(t, err, message)
	}
	_, err := Train(t.Context(), each([]string{"a"}, []string{"\xff"}), Options{})
	require.ErrorContains(t, err, "sentence 2")
	_, err = Train(t.Context(), each([]string{"a"}, []string{"b"}), Options{MinCount: 1})
	require.ErrorContains(t, err, "no word has a neighbour")
	_, err = Train(t.Context(), func(yield func([]string, error) bool) { yield(nil, io.ErrClosedPipe) }, Options{})
	require.ErrorIs(t, err, io.ErrClosedPipe)

	for _, kind := range Kinds() {
		ctx, cancel := context.WithCancel(t.Context())
		options := small(kind)
		options.Progress = func(p encoder.Progress) {
			if p.Stage == "training vectors" || p.Stage == "finding components" {
				cancel()
			}
		}
		_, err := Train(ctx, each(sentences...), options)
		require.ErrorIs(t, err, context.Canceled, kind)
	}
}
