package bench

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/baseline"
	"persner/dataset"
	"persner/encoder"
	"persner/internal/linear"
	"persner/metrics"
	"persner/tokenize"
)

var baselines = []*baseline.Architecture{baseline.NaiveBayes(), baseline.LogisticRegression(), baseline.SVM(), baseline.Vote()}

func taskOf(sentences []dataset.Sentence, tags *dataset.TagSet) encoder.Task {
	task := encoder.Task{Tags: tags.Len(), Progress: func(encoder.Progress) {}}
	for _, s := range sentences {
		words, labels := make([]string, len(s.Words)), make([]int, len(s.Words))
		for i, word := range s.Words {
			words[i] = tokenize.Persian.Apply(word)
			labels[i], _ = tags.Index(s.Tags[i])
		}
		task.Sentences, task.Labels = append(task.Sentences, words), append(task.Labels, labels)
	}
	return task
}

// saveMatrix writes the arrays of a CSR matrix, and its labels, for numpy.
func saveMatrix(b *testing.B, prefix string, matrix *linear.Matrix, task encoder.Task) {
	narrow := func(values []int) (narrowed []int32) {
		for _, value := range values {
			narrowed = append(narrowed, int32(value))
		}
		return narrowed
	}
	for name, values := range map[string][]int32{"starts": narrow(matrix.Starts), "columns": matrix.Columns, "labels": narrow(slices.Concat(task.Labels...))} {
		data, err := binary.Append(nil, binary.LittleEndian, values)
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(prefix+"."+name, data, 0o600))
	}
}

// BenchmarkBaseline fits both sides to one matrix of features, from Arman's first fold.
func BenchmarkBaseline(b *testing.B) {
	train, test := corpus(b, "arman/train_fold1.txt"), corpus(b, "arman/test_fold1.txt")
	tags, err := dataset.TagSetOf(train)
	require.NoError(b, err)
	task, held, dir := taskOf(train, tags), taskOf(test, tags), b.TempDir()
	features, matrix, err := linear.Extract(task.Sentences, nil)
	require.NoError(b, err)
	saveMatrix(b, filepath.Join(dir, "train"), matrix, task)
	saveMatrix(b, filepath.Join(dir, "test"), features.Matrix(held.Sentences), held)

	for _, a := range baselines[:3] {
		b.Run(string(a.Method), func(b *testing.B) {
			seconds := fastest(2, func() {
				_, err := a.Fit(b.Context(), task, features, matrix)
				require.NoError(b, err)
			})
			model, err := persner.Train(b.Context(), a, train, persner.TrainOptions{Tags: tags})
			require.NoError(b, err)
			report, _, err := model.Evaluate(b.Context(), test, persner.EvaluateOptions{})
			require.NoError(b, err)
			setting := map[baseline.Method]float64{baseline.Bayes: a.Alpha, baseline.Logistic: a.LogisticC, baseline.Hinge: a.SVMC}[a.Method]
			theirs := peer(b, "sklearn_peer.py", dir, string(a.Method), fmt.Sprint(setting))
			words := float64(matrix.Rows())
			compare(b, "words/s", words/seconds, map[string]float64{"sklearn": words / theirs["seconds"]})
			b.ReportMetric(report.Word.F1, "word-F1")
			b.ReportMetric(theirs["f1"], "sklearn-word-F1")
		})
	}
}

// BenchmarkTenFoldBaselines gives the three measures of each baseline, as means over ten folds.
func BenchmarkTenFoldBaselines(b *testing.B) {
	for _, files := range [][2]string{{"arman/train_fold1.txt", "arman/test_fold1.txt"}, {"persian-ner/part1.txt", "persian-ner/part2.txt"}} {
		for _, a := range baselines {
			b.Run(filepath.Dir(files[0])+"/"+string(a.Method), func(b *testing.B) {
				folds, err := dataset.Folds(slices.Concat(corpus(b, files[0]), corpus(b, files[1])), 10, 1)
				require.NoError(b, err)
				reports, err := persner.CrossValidate(b.Context(), a, folds, persner.CrossValidateOptions{Seed: 1})
				require.NoError(b, err)
				for unit, measure := range map[string]func(*metrics.Report) float64{
					"weighted-F1-with-O": func(r *metrics.Report) float64 { return r.WordWithOutside.Weighted.F1 },
					"word-F1":            func(r *metrics.Report) float64 { return r.Word.F1 },
					"phrase-F1":          func(r *metrics.Report) float64 { return r.Phrase.F1 },
				} {
					mean := 0.0
					for _, report := range reports {
						mean += measure(report) / float64(len(reports))
					}
					b.ReportMetric(mean, unit)
				}
			})
		}
	}
}
