package vectors

import (
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
)

func TestEverySpellingFindsTheFirst(t *testing.T) {
	v, err := New([]string{"عل\u064a", "علی", "کرج"}, []float32{1, 2, 3})
	require.NoError(t, err)
	for word, want := range map[string]float32{"علی": 1, "عل\u064a": 1, "\u0643رج": 3, "قم": 0, "": 0} {
		assert.Equal(t, []float32{want}, lookup(v, word), word)
	}
	i, found := v.Index("\u0643رج")
	assert.True(t, found)
	assert.Equal(t, 2, i)
}

func TestNewRefusesWhatCouldNotBeSaved(t *testing.T) {
	for word, values := range map[string][]float32{"": {1}, "a\nb": {1}, "\xff": {1}, "none": nil, "inf": {float32(math.Inf(1))}} {
		_, err := New([]string{word}, values)
		require.Error(t, err, word)
	}
}

func TestWeightsHoldSubwordsToo(t *testing.T) {
	v := read(t, fixture(t, "fasttext.bin"), ReadOptions{})
	weights := v.Weights("words.")
	weights["other"] = encoder.Zeros(2, 2)
	again, err := FromWeights(weights, "words.")
	require.NoError(t, err)
	assert.Equal(t, v, again)

	small, err := FromWeights(weights.Quantize(nil), "words.")
	require.NoError(t, err)
	assertAsGensim(t, small, all, true, 1e-2)
	assert.NotEmpty(t, small.Weights("")[bucketTable].Int8)

	for _, name := range []string{wordsTensor, wordTable, bucketTable, ngramsTensor} {
		damaged := maps.Clone(weights)
		damaged["words."+name] = encoder.Zeros(3, 4)
		_, err := FromWeights(damaged, "words.")
		require.Error(t, err, name)
	}
}
