package bench

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/crf"
	"persner/dataset"
	"persner/encoder/sparse"
)

// BenchmarkCRF has Arman's 13 tags and its sentences' lengths. The peer takes batches of 8.
func BenchmarkCRF(b *testing.B) {
	onCores(b, 1)
	sentences := corpus(b, "arman/test_fold1.txt")
	tags, err := dataset.TagSetOf(sentences)
	require.NoError(b, err)
	model, err := crf.New(tags.Len())
	require.NoError(b, err)
	rng := rand.New(rand.NewPCG(1, 1))
	transitions := model.Transitions()
	for i := range transitions {
		transitions[i] = 0.2*rng.Float64() - 0.1
	}
	require.NoError(b, model.SetTransitions(transitions))
	scores, gold := make([][]float32, len(sentences)), make([][]int, len(sentences))
	for i, s := range sentences {
		for _, tag := range s.Tags {
			number, _ := tags.Index(tag)
			gold[i] = append(gold[i], number)
			for range tags.Len() {
				scores[i] = append(scores[i], float32(rng.NormFloat64()))
			}
		}
	}
	var (
		lattice  crf.Lattice
		gradient crf.Gradient
		path     []int
	)
	for _, job := range []struct {
		name string
		work func(i int) error
	}{
		{"loss", func(i int) error { _, err := lattice.Loss(gold[i], &gradient); return err }},
		{"viterbi", func(int) error { path = lattice.Viterbi(path[:0]); return nil }},
		{"16-best", func(int) error { _, err := lattice.NBest(16); return err }},
	} {
		b.Run(job.name, func(b *testing.B) {
			all := func() {
				for i := range sentences {
					if err := errors.Join(lattice.Reset(model, scores[i]), job.work(i)); err != nil {
						b.Fatal(err)
					}
				}
			}
			var peers map[string]float64
			if job.name != "16-best" {
				peers = peer(b, "crf_peer.py", job.name, saved(b, sentences))
			}
			compare(b, "words/s", wordsIn(sentences)/fastest(5, all), peers)
			b.ReportMetric(testing.AllocsPerRun(1, all), "allocs")
		})
	}
}

func wordsIn(sentences []dataset.Sentence) float64 { return float64(dataset.Count(sentences).Words) }

// BenchmarkSparse includes our feature extraction, and leaves out CRFsuite's.
func BenchmarkSparse(b *testing.B) {
	onCores(b, 1)
	train, test := corpus(b, "arman/train_fold1.txt"), corpus(b, "arman/test_fold1.txt")
	theirs := peer(b, "crfsuite_peer.py", saved(b, train), saved(b, test))
	var (
		model *persner.Recognizer
		err   error
	)
	b.Run("train", func(b *testing.B) {
		seconds := fastest(3, func() { model, err = persner.Train(b.Context(), sparse.New(), train, persner.TrainOptions{}) })
		require.NoError(b, err)
		compare(b, "words/s", wordsIn(train)/seconds, map[string]float64{"crfsuite": theirs["train"]})
	})
	b.Run("tag", func(b *testing.B) {
		require.NotNil(b, model, "it needs the model of train")
		words := wordsOf(test)
		seconds := fastest(5, func() { _, err = model.Tag(b.Context(), words) })
		require.NoError(b, err)
		compare(b, "words/s", wordsIn(test)/seconds, map[string]float64{"crfsuite": theirs["tag"]})
	})
}
