package linear

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGazetteersMarkWholeEntriesHoweverSpelt(t *testing.T) {
	g, err := newGazetteer([][]string{{"عباس"}, {"خليج فارس", "كرمان", "بندر عباس"}})
	require.NoError(t, err)
	words := strings.Fields("خلیج فارس بندر کرمان بندر عباس خلیج")
	profiles := make([]profile, len(words))
	for i, word := range words {
		profiles[i].describe(word)
	}
	g.mark(profiles)
	var marks [][2]uint32
	for _, p := range profiles {
		marks = append(marks, [2]uint32{p.begins, p.continues})
	}
	assert.Equal(t, [][2]uint32{{2, 0}, {0, 2}, {0, 0}, {2, 0}, {2, 0}, {1, 2}, {0, 0}}, marks)
}

func TestScoresSumTheWeightsOfKnownFeatures(t *testing.T) {
	sentences := [][]string{{"سارا", "آمد"}, {"۱۴۰۲"}}
	features, matrix, err := Extract(sentences, nil)
	require.NoError(t, err)
	assert.Equal(t, matrix, features.Matrix(sentences))
	e := NewEncoder(features, 2)
	for feature := range features.Len() {
		e.Weights(feature)[1] = 1
	}
	for _, feature := range matrix.Row(2) {
		e.Weights(int(feature))[1] = 3
	}
	sentences = append(sentences, []string{"۱۴۰۹"})
	scores, err := e.pruned(2).Scores(t.Context(), sentences)
	require.NoError(t, err)
	assert.InDelta(t, 3*len(matrix.Row(2)), scores[5], 0)
	assert.Greater(t, scores[5], scores[7])
	assert.Greater(t, scores[7], scores[1], "a new year shares more with a known one than a name does")
}
