package ulmfit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/rawtext"
	"persner/tokenize"
)

func TestPretrainingLearnsAndResumes(t *testing.T) {
	p := NewPretraining(exactBackend(t))
	p.Size, p.BatchSize, p.Window, p.Rate, p.Holdout, p.Epochs = Size{16, 24, 2}, 4, 12, 0.03, 0.4, 8
	text, folder := rawtext.Sentences(rawtext.Options{}, "../../testdata/raw.txt"), t.TempDir()
	var forward, backward float64
	whole, err := Pretrain(t.Context(), p, text, RunOptions{Progress: func(p encoder.Progress) {
		if _, scores, found := strings.Cut(p.Message, "perplexity "); found {
			_, _ = fmt.Sscanf(scores, "%f forward, %f backward", &forward, &backward)
		}
	}})
	require.NoError(t, err)
	for _, perplexity := range []float64{forward, backward} {
		assert.True(t, perplexity > 1 && perplexity < 50, "the text has 130 words, and the perplexity is %v", perplexity)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := RunOptions{Output: filepath.Join(folder, "language"), Progress: func(p encoder.Progress) {
		if p.Stage == "training" && p.Done == p.Total/2+3 {
			cancel()
		}
	}}
	_, err = Pretrain(ctx, p, text, options)
	require.ErrorIs(t, err, context.Canceled)
	steps := 0
	options.Progress = func(p encoder.Progress) {
		if p.Stage == "training" {
			assert.Greater(t, p.Done, p.Total/2)
			steps++
		}
	}
	_, err = Pretrain(t.Context(), p, text, options)
	require.NoError(t, err)
	assert.Positive(t, steps)
	resumed, err := LoadLanguageModel(options.Output)
	require.NoError(t, err)
	assert.True(t, assert.ObjectsAreEqual(whole.weights, resumed.weights), "the same weights, to the last bit")
}

func TestNewWordsStartFromTheMeanEmbedding(t *testing.T) {
	words, err := tokenize.LearnWords(map[string]int{"سارا": 3, "آمد": 2, "یک‌بار": 1}, 100)
	require.NoError(t, err)
	m := fresh(Size{2, 2, 1}, words, 1)
	table := m.weights["backward.embedding.weight"].Floats
	copy(table, []float32{1, 0, 2, 0, 3, 0, 4, 0, 5, 10})
	carried, err := m.carriedOver(map[string]int{"سارا": 9, "شیراز": 2, "یزد": 1})
	require.NoError(t, err)
	assert.InDeltaSlice(t, append(slices.Clone(table), 3, 2), carried.weights["backward.embedding.weight"].Floats, 1e-6)
	var ids []int32
	for _, word := range []string{"سارا", "شیراز", "یزد"} {
		ids = carried.appendPieces(ids, word)
	}
	assert.Equal(t, []int32{3, 5, words.Unknown()}, ids)
}

func TestWindowsCoverEachRowInOrder(t *testing.T) {
	for length := 1; length < 300; length += 7 {
		first, second := windows(length, 32, 1, 0), windows(length, 32, 1, 1)
		assert.Len(t, second, len(first))
		at := 0
		for _, window := range second {
			require.True(t, window[0] == at && window[1] > at && window[1]-at <= 40, "%v", second)
			at = window[1]
		}
		assert.Equal(t, length, at)
	}
}

func TestStoredLanguageModelsKeepOpening(t *testing.T) {
	m, err := LoadLanguageModel("../../testdata/format1/language.model")
	require.NoError(t, err)
	assert.Equal(t, Size{8, 8, 2}, m.size)
	path := filepath.Join(t.TempDir(), "again")
	require.NoError(t, m.Save(path))
	again, err := LoadLanguageModel(path)
	require.NoError(t, err)
	assert.Equal(t, m.weights, again.weights)

	_, err = LoadLanguageModel("../../testdata/format1/sparse.model")
	require.ErrorContains(t, err, "not a language model")
	_, err = LoadLanguageModel("absent")
	assert.ErrorIs(t, err, os.ErrNotExist)
}
