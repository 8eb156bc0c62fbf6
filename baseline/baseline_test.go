package baseline

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"persner"
	"persner/dataset"
	"persner/encoder"
	"persner/internal/linear"
)

func architectures() []*Architecture {
	return []*Architecture{NaiveBayes(), LogisticRegression(), SVM(), Vote()}
}

// noisyTask has three tags that words only hint at, a fourth that never occurs, and some unknown labels.
func noisyTask(t *testing.T) problem {
	rng, task := rand.New(rand.NewPCG(1, 1)), encoder.Task{Tags: 4}
	for range 40 {
		words, labels := make([]string, 4), make([]int, 4)
		for i := range words {
			word := rng.IntN(6)
			words[i], labels[i] = fmt.Sprint("w", word), []int{word % 3, word % 3, word % 3, 0, encoder.Unknown}[rng.IntN(5)]
		}
		task.Sentences, task.Labels = append(task.Sentences, words), append(task.Labels, labels)
	}
	features, matrix, err := linear.Extract(task.Sentences, nil)
	require.NoError(t, err)
	p, err := newProblem(task, features, matrix)
	require.NoError(t, err)
	return p
}

func TestBayesGivesTheTextbookPosterior(t *testing.T) {
	const alpha, seenTags = 0.3, 3
	p := noisyTask(t)
	scores, err := fitBayes(p, alpha).Scores(t.Context(), p.Sentences)
	require.NoError(t, err)
	counts := map[[2]int]float64{}
	var words, totals [seenTags]float64
	for row, tag := range p.labels {
		if tag != encoder.Unknown {
			words[tag]++
			for _, feature := range p.matrix.Row(row) {
				counts[[2]int{tag, int(feature)}]++
				totals[tag]++
			}
		}
	}
	for row := range p.labels {
		got := scores[row*p.Tags:][:p.Tags]
		var want [seenTags]float64
		for tag := range want {
			want[tag] = math.Log(words[tag])
			for _, feature := range p.matrix.Row(row) {
				want[tag] += math.Log((counts[[2]int{tag, int(feature)}] + alpha) / (totals[tag] + alpha*float64(p.features.Len())))
			}
			assert.InDelta(t, want[tag]-want[0], got[tag]-got[0], 1e-3)
		}
		assert.Less(t, got[seenTags], got[0])
	}
}

// A primalLoss returns a word's loss, and replaces the scores by its gradient.
type primalLoss func(scores []float64, label int) float64

func crossEntropy(scores []float64, label int) float64 {
	logSum := floats.LogSumExp(scores)
	loss := logSum - scores[label]
	for tag := range scores {
		scores[tag] = math.Exp(scores[tag] - logSum)
	}
	scores[label]--
	return loss
}

func squaredHinges(scores []float64, label int) (loss float64) {
	for tag, score := range scores {
		y := -1.0
		if tag == label {
			y = 1
		}
		short := max(0, 1-y*score)
		scores[tag], loss = -2*y*short, loss+short*short
	}
	return loss
}

func TestSolversReachTheOptimumOfGradientDescent(t *testing.T) {
	const c = 0.5
	p := noisyTask(t)
	for dual, primal := range map[loss]primalLoss{logistic{c}: crossEntropy, squaredHinge{c}: squaredHinges} {
		objective := func(gradient, w []float64) float64 {
			total := floats.Dot(w, w) / 2
			copy(gradient, w)
			for _, row := range p.known {
				scores := make([]float64, p.Tags)
				for _, feature := range p.matrix.Row(row) {
					floats.Add(scores, w[int(feature)*p.Tags:][:p.Tags])
				}
				total += c * primal(scores, p.labels[row])
				for _, feature := range p.matrix.Row(row) {
					floats.AddScaled(gradient[int(feature)*p.Tags:][:p.Tags], c, scores)
				}
			}
			return total
		}
		scratch := make([]float64, p.features.Len()*p.Tags)
		best, velocity := slices.Clone(scratch), slices.Clone(scratch)
		for range 1000 {
			objective(scratch, best)
			floats.Scale(0.93, velocity)
			floats.AddScaled(velocity, -1e-3, scratch)
			floats.Add(best, velocity)
		}
		lowest := objective(scratch, best)
		require.Less(t, floats.Norm(scratch, 2), 1e-3)

		e, err := ascend(t.Context(), p, dual, 200)
		require.NoError(t, err)
		var ours []float64
		for feature := range p.features.Len() {
			for _, weight := range e.Weights(feature) {
				ours = append(ours, float64(weight))
			}
		}
		assert.InEpsilon(t, lowest, objective(scratch, ours), 0.02, "%T", dual)
	}
}

func travels() (sentences []dataset.Sentence) {
	for _, person := range []string{"مریم", "علی", "سارا", "رضا"} {
		for _, city := range []string{"شیراز", "تبریز", "یزد"} {
			sentences = append(sentences, dataset.Sentence{Words: []string{person, "به", city, "رفت"}, Tags: []string{"B-PER", "O", "B-LOC", "O"}})
		}
	}
	return sentences
}

func TestEachTrainsRepeatsAndLoads(t *testing.T) {
	for _, a := range architectures() {
		t.Run(string(a.Method), func(t *testing.T) {
			var files [2]bytes.Buffer
			for i := range files {
				model, err := persner.Train(t.Context(), a, travels(), persner.TrainOptions{Seed: 3})
				require.NoError(t, err)
				require.NoError(t, model.Write(&files[i]))
			}
			require.Equal(t, files[0].Bytes(), files[1].Bytes())
			loaded, err := persner.Read(&files[0])
			require.NoError(t, err)
			small, err := loaded.Quantize()
			require.NoError(t, err)
			for _, model := range []*persner.Recognizer{loaded, small} {
				tags, err := model.Tag(t.Context(), [][]string{{"نرگس", "به", "کرمان", "رفت"}})
				require.NoError(t, err)
				assert.Equal(t, [][]string{{"B-PER", "O", "B-LOC", "O"}}, tags)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	p := noisyTask(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, a := range architectures() {
		_, err := a.Start(cancelled, p.Task)
		require.ErrorIs(t, err, context.Canceled)
		_, err = a.Start(t.Context(), encoder.Task{Tags: 3, Sentences: p.Sentences})
		require.ErrorContains(t, err, "only from labelled words")
	}
	for message, change := range map[string]func(*Architecture){
		"unknown method": func(a *Architecture) { a.Method = "tree" },
		"svm_c":          func(a *Architecture) { a.SVMC = 0 },
	} {
		a := SVM()
		change(a)
		_, err := a.Start(t.Context(), p.Task)
		require.ErrorContains(t, err, message)
	}
}

func TestTooFewPassesAreReported(t *testing.T) {
	a, task, said := SVM(), noisyTask(t).Task, ""
	a.Epochs, task.Progress = 2, func(p encoder.Progress) { said += p.Message }
	_, err := a.Start(t.Context(), task)
	require.NoError(t, err)
	assert.Contains(t, said, "has not converged in 2 passes")
}
