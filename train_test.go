package persner_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
	"persner/active"
	"persner/baseline"
	"persner/dataset"
	"persner/encoder"
	"persner/encoder/bert"
	"persner/encoder/bilstm"
	"persner/encoder/sparse"
	"persner/encoder/torch"
	"persner/encoder/ulmfit"
	"persner/encoder/vectors"
	"persner/rawtext"
)

// architectures returns a small one of each kind that this build can train.
func architectures(t *testing.T) map[string]encoder.Architecture {
	all := map[string]encoder.Architecture{"sparse": sparse.New(), "vote": baseline.Vote()}
	backend, err := torch.New(torch.Options{Device: "cpu", Threads: 1}) // a GPU does not repeat a run to the last bit
	if err != nil {
		return all
	}
	transformer := bert.New(backend)
	transformer.From, transformer.Rate, transformer.HeadRate, transformer.UsualEpochs = "encoder/bert/testdata/bert", 5e-3, 1, 15

	text := rawtext.Sentences(rawtext.Options{}, "testdata/raw.txt")
	pretraining := ulmfit.NewPretraining(backend)
	pretraining.Size, pretraining.BatchSize, pretraining.Vocabulary = ulmfit.Size{Embedding: 16, Hidden: 16, Layers: 2}, 4, 200
	language, err := ulmfit.Pretrain(t.Context(), pretraining, text, ulmfit.RunOptions{})
	require.NoError(t, err)
	tagger := ulmfit.New(backend, language)
	tagger.Join, tagger.Rate, tagger.MinSteps = 12, 0.02, 150

	v, err := vectors.Train(t.Context(), text, vectors.Options{Kind: vectors.FastText, Dim: 8, Buckets: 100, MinCount: 1, Threads: 1})
	require.NoError(t, err)
	recurrent := bilstm.New(backend, v)
	recurrent.Hidden, recurrent.Spelling, recurrent.Rate, recurrent.MinSteps = 16, 8, 0.02, 150

	all["bert"], all["ulmfit"], all["bilstm"] = transformer, tagger, recurrent
	return all
}

// shareOfEqualTags is steadier than a difference in F1, which one word moves by points on so few entities.
func shareOfEqualTags(t *testing.T, a, b *persner.Recognizer, sentences []dataset.Sentence) float64 {
	equal, words := 0, 0
	for _, s := range sentences {
		ours, err := a.Tag(t.Context(), [][]string{s.Words})
		require.NoError(t, err)
		theirs, err := b.Tag(t.Context(), [][]string{s.Words})
		require.NoError(t, err)
		for i := range s.Words {
			if words++; ours[0][i] == theirs[0][i] {
				equal++
			}
		}
	}
	t.Logf("%d of %d tags are equal", equal, words)
	return float64(equal) / float64(words)
}

func TestEveryArchitectureLearnsSavesAndResumes(t *testing.T) {
	sentences := read(t, "testdata/train.conll")
	for kind, architecture := range architectures(t) {
		t.Run(kind, func(t *testing.T) {
			whole, err := persner.Train(t.Context(), architecture, sentences, persner.TrainOptions{Seed: 3})
			require.NoError(t, err)
			least := 90.0
			if kind == "bert" {
				least = 60 // the fixture is tiny, and its weights are random
			}
			assert.Greater(t, phraseF1(t, whole), least)
			quantized, err := whole.Quantize()
			require.NoError(t, err)
			assert.Greater(t, phraseF1(t, quantized), least)
			assert.Greater(t, shareOfEqualTags(t, whole, quantized, sentences), 0.97)
			small := bytesOf(t, quantized)
			assert.Less(t, len(small), len(bytesOf(t, whole))*3/4)
			reopened, err := persner.Decode(small)
			require.NoError(t, err)
			assert.InDelta(t, 1, shareOfEqualTags(t, quantized, reopened, sentences), 0)
			storeIfMissing(t, kind, quantized)

			folder, resumed := t.TempDir(), false
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			options := persner.TrainOptions{Seed: 3, Output: filepath.Join(folder, "model"), Progress: func(p persner.Progress) {
				if resumed = resumed || strings.HasPrefix(p.Message, "resuming"); p.Stage == "training" && p.Done == p.Total/2+1 {
					cancel()
				}
			}}
			if _, err = persner.Train(ctx, architecture, sentences, options); kind != "vote" {
				require.ErrorIs(t, err, context.Canceled)
				require.NoFileExists(t, options.Output)
				_, err = persner.Train(t.Context(), architecture, sentences, options)
				assert.True(t, resumed)
			}
			require.NoError(t, err)
			loaded, err := persner.Load(options.Output)
			require.NoError(t, err)
			assert.True(t, slices.Equal(bytesOf(t, whole), bytesOf(t, loaded)), "the same model, to the last bit")
			assert.Equal(t, []string{"model"}, filesIn(t, folder))
		})
	}
}

func TestAResumedULMFiTRepeatsNoStepOfAnyStage(t *testing.T) {
	architecture, ok := architectures(t)["ulmfit"]
	if !ok {
		t.Skip("needs libtorch")
	}
	sentences, folder := read(t, "testdata/train.conll"), t.TempDir()
	var steps []persner.Progress
	train := func(output, stopIn string) (*persner.Recognizer, error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		return persner.Train(ctx, architecture, sentences, persner.TrainOptions{Output: output, Progress: func(p persner.Progress) {
			if strings.HasSuffix(p.Stage, "training") {
				if steps = append(steps, p); p.Stage == stopIn && p.Done == p.Total/2 {
					cancel()
				}
			}
		}})
	}
	whole, err := train("", "")
	require.NoError(t, err)
	want := steps

	steps = nil
	output := filepath.Join(folder, "model")
	for _, stage := range []string{"language model: training", "training"} {
		_, err = train(output, stage)
		require.ErrorIs(t, err, context.Canceled)
	}
	resumed, err := train(output, "")
	require.NoError(t, err)
	assert.Equal(t, want, steps)
	assert.True(t, slices.Equal(bytesOf(t, whole), bytesOf(t, resumed)), "the same model, to the last bit")
	assert.Equal(t, []string{"model"}, filesIn(t, folder))
}

func TestEveryArchitectureGainsFromARoundOfStretches(t *testing.T) {
	sentences := read(t, "testdata/train.conll")
	for kind, architecture := range architectures(t) {
		t.Run(kind, func(t *testing.T) {
			loop := active.Loop{
				Start: 0.02, WordShare: 0.3, Rounds: 1,
				Learner: active.Training{Architecture: architecture}, Oracle: active.Gold(sentences),
			}
			var scores []float64
			require.NoError(t, loop.Run(t.Context(), active.PoolOf(sentences), func(r active.Round) error {
				assert.Equal(t, r.Number > 0, r.Context > 0, "the second round has partial labels")
				scores = append(scores, phraseF1(t, r.Model))
				return nil
			}))
			require.Len(t, scores, 2)
			assert.Greater(t, scores[1], scores[0]+10)
		})
	}
}

func filesIn(t *testing.T, folder string) (names []string) {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// listen returns a callback that keeps the messages.
func listen(messages *string) func(persner.Progress) {
	return func(p persner.Progress) {
		if p.Message != "" {
			*messages += p.Message + "\n"
		}
	}
}

func TestACheckpointOfAnotherRunIsLeftAlone(t *testing.T) {
	sentences, output := read(t, "testdata/train.conll"), filepath.Join(t.TempDir(), "model")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := persner.Train(ctx, sparse.New(), sentences, persner.TrainOptions{
		Output: output, CheckpointEvery: time.Nanosecond, Progress: func(persner.Progress) { cancel() },
	})
	require.ErrorIs(t, err, context.Canceled)

	faster, relabelled := sparse.New(), slices.Clone(sentences)
	faster.Rate *= 2
	relabelled[0].Tags = slices.Repeat([]string{"B-LOC"}, len(relabelled[0].Words))
	for _, other := range []struct {
		architecture encoder.Architecture
		sentences    []dataset.Sentence
		seed         uint64
	}{{faster, sentences, 0}, {sparse.New(), relabelled, 0}, {sparse.New(), sentences, 1}} {
		var said string
		_, err = persner.Train(t.Context(), other.architecture, other.sentences, persner.TrainOptions{Output: output, Seed: other.seed, Progress: listen(&said)})
		require.NoError(t, err)
		assert.NotContains(t, said, "resuming")
		assert.Contains(t, said, "from other data or settings")
	}
}

// A failing architecture's scores turn to NaN late in training.
type failing struct{ *sparse.Architecture }

type failingTrainer struct{ encoder.Trainer }

func (f failing) Start(ctx context.Context, task encoder.Task) (encoder.Trainer, error) {
	trainer, err := f.Architecture.Start(ctx, task)
	return failingTrainer{trainer}, err
}

func (f failingTrainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	return f.Trainer.Learn(step, func(scores []float32) ([]float32, error) {
		if step.Progress > 0.7 {
			scores[0] = float32(math.NaN())
		}
		return loss(scores)
	})
}

func TestDivergenceKeepsTheLastGoodModel(t *testing.T) {
	output := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(output, []byte("earlier"), 0o600))
	model, err := persner.Train(t.Context(), failing{sparse.New()}, read(t, "testdata/train.conll"), persner.TrainOptions{Output: output})
	require.ErrorIs(t, err, persner.ErrDiverged)
	require.ErrorContains(t, err, output+".last-good")
	assert.Greater(t, phraseF1(t, model), 90.0)
	_, err = persner.Load(output + ".last-good")
	require.NoError(t, err)
	earlier, err := os.ReadFile(output)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(earlier))
}

func TestDevelopmentDataIsScoredAndItsOverlapNamed(t *testing.T) {
	sentences := read(t, "testdata/train.conll")
	var said string
	_, err := persner.Train(t.Context(), sparse.New(), sentences[:100], persner.TrainOptions{Dev: sentences[90:], Progress: listen(&said)})
	require.NoError(t, err)
	assert.Contains(t, said, "10 of the 70 development sentences also occur in the training data")
	assert.Contains(t, said, "development F1")
}

func TestPartialLabelsTeachNoO(t *testing.T) {
	// Most of the corpus does not mark places, which must not teach that they are O.
	sentences := read(t, "testdata/train.conll")
	silent, err := dataset.MapTypes(sentences[50:], map[string]string{"LOC": "O"}, nil)
	require.NoError(t, err)
	score := func(change func(s *dataset.Sentence)) float64 {
		mixed := slices.Clone(sentences[:50])
		for _, s := range silent {
			s = s.Clone()
			change(&s)
			mixed = append(mixed, s)
		}
		model, err := persner.Train(t.Context(), sparse.New(), mixed, persner.TrainOptions{})
		require.NoError(t, err)
		return phraseF1(t, model)
	}
	misled := score(func(*dataset.Sentence) {})
	assert.Greater(t, score(func(s *dataset.Sentence) { s.Unmarked = []string{"loc"} }), misled+10)
	assert.Greater(t, score(func(s *dataset.Sentence) {
		s.Tags = strings.Fields(strings.ReplaceAll(" "+strings.Join(s.Tags, " "), " O", " "+dataset.Unlabelled))
	}), misled+10)
}

func TestTrainRefusesBeforeItStarts(t *testing.T) {
	sentences, slow := read(t, "testdata/train.conll"), sparse.New()
	slow.Rate = 0
	people, err := dataset.NewTagSet("PER")
	require.NoError(t, err)
	train := func(a encoder.Architecture, s []dataset.Sentence, options persner.TrainOptions) error {
		options.Progress = func(p persner.Progress) { assert.Empty(t, p.Stage) }
		_, err := persner.Train(t.Context(), a, s, options)
		return err
	}
	for cause, err := range map[string]error{
		"missing":         train(sparse.New(), sentences, persner.TrainOptions{Output: filepath.Join(t.TempDir(), "missing", "model")}),
		"rate":            train(slow, sentences, persner.TrainOptions{}),
		"has labels":      train(sparse.New(), read(t, "testdata/raw.txt"), persner.TrainOptions{}),
		"2 words and 1":   train(sparse.New(), []dataset.Sentence{{Words: []string{"a", "b"}, Tags: []string{"O"}}}, persner.TrainOptions{}),
		"is not among":    train(sparse.New(), sentences, persner.TrainOptions{Tags: people}),
		"make build":      train(bert.New(nil), sentences, persner.TrainOptions{}),
		"cannot be saved": train(unsavable{sparse.New()}, sentences, persner.TrainOptions{Output: filepath.Join(t.TempDir(), "model")}),
	} {
		assert.ErrorContains(t, err, cause)
	}
}

type unsavable struct{ encoder.Architecture }

func (unsavable) Start(context.Context, encoder.Task) (encoder.Trainer, error) {
	return &encoder.Fitted{Encoder: constant{}}, nil
}

func TestDistillLearnsFromRawText(t *testing.T) {
	student, err := persner.Distill(t.Context(), toy(t), sparse.New(), read(t, "testdata/raw.txt"), persner.DistillOptions{})
	require.NoError(t, err)
	assert.Equal(t, toy(t).TagSet().Tags(), student.TagSet().Tags())
	assert.Greater(t, phraseF1(t, student), 90.0)
	var scores []float64
	for _, model := range []*persner.Recognizer{toy(t), student} {
		entities, err := model.Recognize(t.Context(), "مریم کریمی دیروز به یزد رفت.")
		require.NoError(t, err)
		require.Len(t, entities, 2)
		scores = append(scores, entities[0].Score)
	}
	assert.InDelta(t, scores[0], scores[1], 0.1, "the student is as sure as its teacher")
}

func TestCrossValidateSkipsFinishedFolds(t *testing.T) {
	folds, err := dataset.Folds(read(t, "testdata/train.conll"), 3, 1)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var trained []string
	options := persner.CrossValidateOptions{Dir: t.TempDir(), Progress: func(p persner.Progress) {
		if strings.HasSuffix(p.Stage, "training") && !slices.Contains(trained, p.Stage) {
			if trained = append(trained, p.Stage); len(trained) == 2 {
				cancel()
			}
		}
	}}
	_, err = persner.CrossValidate(ctx, sparse.New(), folds, options)
	require.ErrorIs(t, err, context.Canceled)

	trained = nil
	got, err := persner.CrossValidate(t.Context(), sparse.New(), folds, options)
	require.NoError(t, err)
	assert.Equal(t, []string{"fold 2 of 3: training", "fold 3 of 3: training"}, trained)
	want, err := persner.CrossValidate(t.Context(), sparse.New(), folds, persner.CrossValidateOptions{})
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
