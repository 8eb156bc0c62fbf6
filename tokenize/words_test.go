package tokenize_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/tokenize"
)

func split(tb testing.TB, text string) [][]string {
	tb.Helper()
	sentences, err := tokenize.Split(text)
	require.NoError(tb, err)
	texts := make([][]string, len(sentences))
	for i, sentence := range sentences {
		for _, word := range sentence {
			texts[i] = append(texts[i], word.Text)
		}
	}
	return texts
}

func TestStoredCases(t *testing.T) {
	data, err := os.ReadFile("testdata/words.jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(data) {
		var c struct {
			Case, Text string
			Sentences  [][]string
		}
		require.NoError(t, json.Unmarshal(line, &c))
		assert.Equal(t, c.Sentences, split(t, c.Text), c.Case)
	}
}
