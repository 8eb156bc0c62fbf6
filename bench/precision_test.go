package bench

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/encoder/torch"
)

var modelFile = flag.String("model", "", "a float32 model trained on Arman's fold 1")

// BenchmarkPrecision tags Arman's first test fold with libtorch, in plain Go, and in int8.
func BenchmarkPrecision(b *testing.B) {
	if *modelFile == "" {
		b.Skip("give -model")
	}
	sentences := corpus(b, "arman/test_fold1.txt")
	backend, err := torch.New(torch.Options{Float32: true})
	require.NoError(b, err)
	reference, err := persner.LoadWith(b.Context(), *modelFile, persner.LoadOptions{Backend: backend})
	require.NoError(b, err)
	plain, err := persner.Load(*modelFile)
	require.NoError(b, err)
	quantized, err := plain.Quantize()
	require.NoError(b, err)

	expected, err := reference.Tag(b.Context(), wordsOf(sentences))
	require.NoError(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(wordsIn(sentences), "words")
	for name, model := range map[string]*persner.Recognizer{"fp32": plain, "int8": quantized} {
		report, tags, err := model.Evaluate(b.Context(), sentences, persner.EvaluateOptions{})
		require.NoError(b, err)
		b.ReportMetric(report.Phrase.F1, name+"-phrase-F1")
		b.ReportMetric(differences(expected, tags), name+"-tags-unlike-libtorch")
	}
}

func differences(a, b [][]string) (n float64) {
	for i := range a {
		for j := range a[i] {
			if a[i][j] != b[i][j] {
				n++
			}
		}
	}
	return n
}
