package metrics_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/metrics"
)

// tags cuts "O O|B-PER" into sentences and tags.
func tags(text string) (sentences [][]string) {
	for sentence := range strings.SplitSeq(text, "|") {
		sentences = append(sentences, strings.Fields(sentence))
	}
	return sentences
}

func evaluate(t *testing.T, gold, predicted string, opts metrics.Options) *metrics.Report {
	t.Helper()
	report, err := metrics.Evaluate(tags(gold), tags(predicted), opts)
	require.NoError(t, err)
	return report
}

func TestPhraseCounts(t *testing.T) {
	loose, strict := metrics.Options{}, metrics.Options{Strict: true}
	for _, c := range []struct {
		name, gold, predicted string
		opts                  metrics.Options
		want                  [3]int // gold, predicted, correct
	}{
		{"two schemes", "B-A I-A B-A", "B-A L-A U-A", loose, [3]int{2, 2, 2}},
		{"case and underscore", "B-Per I-PER", "b_per I_pER", loose, [3]int{1, 1, 1}},
		{"a sentence ends an entity", "B-A|B-A", "B-A|I-A", loose, [3]int{2, 2, 2}},
		{"strict wants a start", "O B-A", "O I-A", strict, [3]int{1, 0, 0}},
		{"strict wants an end", "B-A E-A", "B-A I-A", strict, [3]int{1, 0, 0}},
		{"a guess does not set the gold's scheme", "B-A O B-A", "S-A O O", strict, [3]int{2, 1, 1}},
		{"chosen types", "B-A B-B O", "B-A O B-C", metrics.Options{Types: []string{"a"}}, [3]int{1, 1, 1}},
		{"guess in unlabelled words", "_ _ B-A", "B-B I-B B-A", loose, [3]int{1, 1, 1}},
		{"guess runs on into them", "B-A _", "B-A I-A", loose, [3]int{1, 1, 1}},
		{"both come out of them", "_ I-A", "B-A I-A", strict, [3]int{1, 1, 1}},
		{"only the guess comes out of them", "_ B-A", "B-A I-A", loose, [3]int{1, 1, 0}},
	} {
		got := evaluate(t, c.gold, c.predicted, c.opts).Phrase
		require.Equal(t, c.want, [3]int{got.Gold, got.Predicted, got.Correct}, c.name)
	}
}

func TestUnlabelledWordsAreLeftOut(t *testing.T) {
	report, err := metrics.Evaluate([][]string{nil, {"_"}, {"_", "O", "B-A"}}, tags("B-A O|O|B-B O O"), metrics.Options{})
	require.NoError(t, err)
	require.Equal(t, []int{1, 2, 4}, []int{report.Sentences, report.Words, report.Unlabelled})
	require.Equal(t, metrics.Confusion{Tags: []string{"O", "B-A"}, Counts: [][]int{{1, 0}, {1, 0}}}, report.Confusion)
}

func TestWordTypesPoolTheirTags(t *testing.T) {
	types := evaluate(t, "B-A I-A I-A", "B-A B-A O", metrics.Options{}).Word.Types
	require.Equal(t, metrics.Counts{Gold: 3, Predicted: 2, Correct: 1}, types[0].Counts)
}

func TestBadInput(t *testing.T) {
	var many strings.Builder
	for i := range dataset.MaxTypes + 1 {
		fmt.Fprintf(&many, "B-T%d ", i)
	}
	for _, c := range [][3]string{
		{"O|O", "O", "gold has 2 sentences"},
		{"O|O O", "O|O", "sentence 2: gold has 2 tags"},
		{"O PER", "O O", `gold tag 2: "PER" is not a tag`},
		{"O", "_", "predicted tag 1"},
		{"_", "O", metrics.ErrNothingToScore.Error()},
		{many.String(), many.String(), dataset.ErrLimit.Error()},
	} {
		_, err := metrics.Evaluate(tags(c[0]), tags(c[1]), metrics.Options{})
		require.ErrorContains(t, err, c[2])
	}
}

func TestReportsPassThroughJSON(t *testing.T) {
	// Without entities every denominator is zero, and JSON has no NaN.
	for _, gold := range []string{"O O", "B-A O"} {
		report := evaluate(t, gold, gold, metrics.Options{Types: []string{"A"}})
		encoded, err := json.Marshal(report)
		require.NoError(t, err)
		var back metrics.Report
		require.NoError(t, json.Unmarshal(encoded, &back))
		require.Equal(t, *report, back)
		for _, level := range []string{"word", "phrase"} {
			require.Regexp(t, `"`+level+`":\{"precision":\d+,"recall":\d+,"f1":\d+`, string(encoded))
		}
	}
}

func TestTablesDoNotSteerATerminal(t *testing.T) {
	const tag = "B-نام\u200cجا\x1b[2J\u009b"
	report := evaluate(t, tag, tag, metrics.Options{})
	summary, err := metrics.Summarize(report)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, report.WriteTable(&out))
	require.NoError(t, report.Confusion.WriteTable(&out))
	require.NoError(t, summary.WriteTable(&out))
	require.Contains(t, out.String(), "نام\u200cجا")
	require.False(t, strings.ContainsAny(out.String(), "\x1b\u009b"))
}

func TestSummarize(t *testing.T) {
	perfect, wrong := evaluate(t, "B-A B-B", "B-A B-B", metrics.Options{}), evaluate(t, "B-a O", "O B-a", metrics.Options{})
	summary, err := metrics.Summarize(perfect, wrong)
	require.NoError(t, err)
	require.Equal(t, metrics.Stat{Mean: 50, StdDev: math.Sqrt(5000), Runs: 2}, summary.Phrase)
	require.Len(t, summary.Types, 2)
	require.Equal(t, metrics.Stat{Mean: 100, Runs: 1}, summary.Types[1].Phrase, "a run without the type says nothing about it")

	for _, reports := range [][]*metrics.Report{
		nil, {perfect, nil},
		{perfect, evaluate(t, "O", "O", metrics.Options{Strict: true})},
		{perfect, evaluate(t, "O", "O", metrics.Options{Types: []string{"A"}})},
	} {
		_, err := metrics.Summarize(reports...)
		require.Error(t, err)
	}
}
