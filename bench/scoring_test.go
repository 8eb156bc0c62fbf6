package bench

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/metrics"
)

// BenchmarkScoring reads a file of predictions and scores it. Our side always
// makes the whole report; seqeval makes its own, or else only the phrase F1.
func BenchmarkScoring(b *testing.B) {
	for _, name := range []string{"arman/test_fold1.txt", "parstwiner/train.txt"} {
		b.Run(filepath.Dir(name), func(b *testing.B) {
			onCores(b, 1)
			sentences := corpus(b, name)
			var text bytes.Buffer
			require.NoError(b, dataset.WritePredictions(&text, sentences, mistagged(b, sentences)))
			path := filepath.Join(b.TempDir(), "predictions.txt")
			require.NoError(b, os.WriteFile(path, text.Bytes(), 0o600))

			var report *metrics.Report
			seconds := fastest(10, func() { report = scoreFile(b, path) })
			theirs := peer(b, "seqeval_peer.py", path)
			require.InDelta(b, theirs["f1"], report.Phrase.F1, 1e-9)
			words := float64(report.Words)
			compare(b, "words/s", words/seconds, map[string]float64{
				"seqeval": words / theirs["report_seconds"], "seqeval-f1-only": words / theirs["f1_seconds"],
			})
		})
	}
}

func scoreFile(b *testing.B, path string) *metrics.Report {
	file, err := os.Open(path)
	require.NoError(b, err)
	defer file.Close()
	tags, err := dataset.ReadPredictions(file, path, dataset.ReadOptions{})
	require.NoError(b, err)
	report, err := metrics.Evaluate(tags.Gold, tags.Predicted, metrics.Options{})
	require.NoError(b, err)
	return report
}

// mistagged stands in for a model: it gives one word in fifty a random tag.
func mistagged(b *testing.B, sentences []dataset.Sentence) [][]string {
	set, err := dataset.TagSetOf(sentences)
	require.NoError(b, err)
	tags, random := set.Tags(), rand.New(rand.NewPCG(1, 0))
	predicted := make([][]string, len(sentences))
	for i, s := range sentences {
		predicted[i] = slices.Clone(s.Tags)
		for j := range s.Tags {
			if random.IntN(50) == 0 {
				predicted[i][j] = tags[random.IntN(len(tags))]
			}
		}
	}
	return predicted
}
