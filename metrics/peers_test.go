package metrics_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/internal/corpora"
	"persner/metrics"
)

// peerRows maps each row of a peer's report to precision, recall, F1 and the gold count.
type peerRows map[string][]float64

func requireRows(t *testing.T, want peerRows, level metrics.Level, classes []metrics.Class) {
	t.Helper()
	row := func(s metrics.Score, gold int) []float64 {
		return []float64{s.Precision, s.Recall, s.F1, float64(gold)}
	}
	got := peerRows{"macro avg": row(level.Macro, level.Gold), "weighted avg": row(level.Weighted, level.Gold)}
	if want["micro avg"] != nil { // with O, scikit-learn calls it accuracy
		got["micro avg"] = row(level.Score, level.Gold)
	}
	for _, class := range classes {
		got[class.Name] = row(class.Score, class.Gold)
	}
	require.Len(t, got, len(want))
	for name := range want {
		require.InDeltaSlice(t, want[name], got[name], 1e-7, name)
	}
}

// bench/metrics_fixture.py writes the stored results.
func TestEqualToSeqevalAndScikitLearn(t *testing.T) {
	stored, err := os.ReadFile("testdata/peers.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, stored)
	for line := range strings.Lines(string(stored)) {
		var c struct {
			Name                 string
			Gold, Predicted      []string
			Word, Phrase, Strict peerRows
			WithOutside          peerRows `json:"with_outside"`
			Accuracy             float64
			Confusion            metrics.Confusion
		}
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		t.Run(c.Name, func(t *testing.T) {
			gold, predicted := strings.Join(c.Gold, "|"), strings.Join(c.Predicted, "|")
			report := evaluate(t, gold, predicted, metrics.Options{})
			requireRows(t, c.Word, report.Word, report.Word.Tags)
			requireRows(t, c.WithOutside, report.WordWithOutside, report.WordWithOutside.Tags)
			require.InDelta(t, c.Accuracy, report.Accuracy, 1e-9)
			if c.Phrase != nil {
				requireRows(t, c.Phrase, report.Phrase, report.Phrase.Types)
			}

			ours := report.Confusion
			require.ElementsMatch(t, c.Confusion.Tags, ours.Tags)
			for g, goldTag := range c.Confusion.Tags {
				for p, predictedTag := range c.Confusion.Tags {
					require.Equal(t, c.Confusion.Counts[g][p], ours.Counts[slices.Index(ours.Tags, goldTag)][slices.Index(ours.Tags, predictedTag)])
				}
			}

			strict := evaluate(t, gold, predicted, metrics.Options{Strict: true, IncludeOutside: true})
			requireRows(t, c.Strict, strict.Phrase, strict.Phrase.Types)
			require.Equal(t, report.WordWithOutside, strict.Word)
		})
	}
}

func TestEqualToConlleval(t *testing.T) {
	want, err := os.ReadFile(corpora.Path(t, "conlleval/result.txt"))
	require.NoError(t, err)
	file, err := os.Open(corpora.Path(t, "conlleval/output.txt"))
	require.NoError(t, err)
	defer file.Close()
	tags, err := dataset.ReadPredictions(file, file.Name(), dataset.ReadOptions{})
	require.NoError(t, err)
	r, err := metrics.Evaluate(tags.Gold, tags.Predicted, metrics.Options{})
	require.NoError(t, err)

	scores := func(s metrics.Score) string {
		return fmt.Sprintf("precision: %.2f%%; recall: %.2f%%; FB1: %.2f", s.Precision, s.Recall, s.F1)
	}
	got := fmt.Sprintf("processed %d tokens with %d phrases; found: %d phrases; correct: %d. accuracy: %.2f%%; %s",
		r.Words, r.Phrase.Gold, r.Phrase.Predicted, r.Phrase.Correct, r.Accuracy, scores(r.Phrase.Score))
	for _, class := range r.Phrase.Types {
		got += fmt.Sprintf(" %s: %s %d", class.Name, scores(class.Score), class.Predicted)
	}
	require.Equal(t, strings.Join(strings.Fields(string(want)), " "), got)
}
