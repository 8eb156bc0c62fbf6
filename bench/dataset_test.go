package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/metrics"
)

var corpusFormats = []dataset.Format{dataset.CoNLL, dataset.JSONL, dataset.LabelStudio, dataset.Doccano}

// atTwoSizes times the work that prepare returns, on a fold of Arman and on ten
// copies of it. Equal rates mean linear time.
func atTwoSizes(b *testing.B, name string, prepare func(b *testing.B, sentences []dataset.Sentence) func() error) {
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprintf("%s/%dx", name, copies), func(b *testing.B) {
			sentences := slices.Repeat(corpus(b, "arman/test_fold1.txt"), copies)
			work := prepare(b, sentences)
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, work())
			}
			b.ReportMetric(float64(b.N*dataset.Count(sentences).Words)/b.Elapsed().Seconds(), "words/s")
		})
	}
}

func BenchmarkReadCorpus(b *testing.B) {
	read := func(name string, opts dataset.ReadOptions, write func(io.Writer, []dataset.Sentence) error) {
		atTwoSizes(b, name, func(b *testing.B, sentences []dataset.Sentence) func() error {
			var file bytes.Buffer
			require.NoError(b, write(&file, sentences))
			return func() error {
				_, err := dataset.Read(bytes.NewReader(file.Bytes()), name, opts)
				return err
			}
		})
	}
	for _, format := range corpusFormats {
		read(string(format), dataset.ReadOptions{}, func(w io.Writer, s []dataset.Sentence) error { return dataset.Write(w, format, s) })
	}
	read("csv", dataset.ReadOptions{}, writeCSV)
	read("gzip", dataset.ReadOptions{}, func(w io.Writer, sentences []dataset.Sentence) error {
		packed := gzip.NewWriter(w)
		require.NoError(b, dataset.Write(packed, dataset.CoNLL, sentences))
		return packed.Close()
	})
	read("text", dataset.ReadOptions{RawText: true}, func(w io.Writer, sentences []dataset.Sentence) error {
		for _, s := range sentences {
			fmt.Fprintln(w, strings.Join(s.Words, " "))
		}
		return nil
	})
}

func writeCSV(w io.Writer, sentences []dataset.Sentence) error {
	rows := [][]string{{"sentence_id", "word", "tag"}}
	for i, s := range sentences {
		for j, word := range s.Words {
			rows = append(rows, []string{strconv.Itoa(i), word, s.Tags[j]})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func BenchmarkWriteCorpus(b *testing.B) {
	for _, format := range corpusFormats {
		atTwoSizes(b, string(format), func(_ *testing.B, sentences []dataset.Sentence) func() error {
			return func() error { return dataset.Write(io.Discard, format, sentences) }
		})
	}
}

func BenchmarkFolds(b *testing.B) {
	atTwoSizes(b, "five", func(_ *testing.B, sentences []dataset.Sentence) func() error {
		return func() error {
			_, err := dataset.Folds(sentences, 5, 1)
			return err
		}
	})
}

func BenchmarkMetrics(b *testing.B) {
	atTwoSizes(b, "evaluate", func(b *testing.B, sentences []dataset.Sentence) func() error {
		gold, predicted := make([][]string, len(sentences)), mistagged(b, sentences)
		for i, s := range sentences {
			gold[i] = s.Tags
		}
		return func() error {
			_, err := metrics.Evaluate(gold, predicted, metrics.Options{})
			return err
		}
	})
}
