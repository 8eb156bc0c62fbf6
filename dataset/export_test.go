package dataset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/dataset"
)

// The server wrote this file in a run of bench/labelstudio_round.py. It is model-labelled.
func TestARealLabelStudioExport(t *testing.T) {
	var summary dataset.Summary
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{Summary: &summary}, "testdata/labelstudio-1.23-export.json")
	require.NoError(t, err)
	var tags []string
	for _, s := range sentences {
		tags = append(tags, strings.Join(s.Tags, " "))
	}
	assert.Equal(t, []string{
		"O O O O O O O O B-ORG I-ORG O B-LOC I-LOC O O O",
		"O O O O B-LOC I-LOC O O O",             // after ZWNJ and a compound emoji
		"O O O B-PER I-PER O O B-LOC O O",       // after two emoji
		"_ _ _ _ _ O O O B-PER _ _ B-LOC _ _ _", // a stretch, and a name marked outside it
		"_ _ _ _ _ _ _ _",                       // skipped
	}, tags)
	assert.Equal(t, dataset.Summary{Unannotated: 1, Repeated: 1}, summary)
}
