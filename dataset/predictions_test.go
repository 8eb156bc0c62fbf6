package dataset_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

func readPredictions(content string, opts options) (*dataset.Predictions, error) {
	return dataset.ReadPredictions(strings.NewReader(content), "input", opts)
}

func TestPredictionLayouts(t *testing.T) {
	// Tags keep their scheme, legal or not.
	want := &dataset.Predictions{Gold: [][]string{{"B-PER", "O"}, {"S-LOC"}}, Predicted: [][]string{{"I-PER", "O"}, {"O"}}}
	for name, input := range map[string]string{
		"conlleval":        "علی N B-PER I-PER\n# P O O\n-X- -X- O O\nقم N S-LOC O\n",
		"no words":         "B-PER I-PER\nO O\n\nS-LOC O\n",
		"space in a word":  "علی B_PER i-per\nمی رود O O\n\nقم S-LOC O\n",
		"header, spaces":   "word gold pred\nعلی B-PER I-PER\nمی رود O O\n\nقم S-LOC O\n",
		"unknown header":   "word,mine,predicted\nعلی,B-PER,I-PER\nآمد,O,O\n\nقم,S-LOC,O\n",
		"title":            "Results of run 3\n\nword;gold;predicted\nعلی;B-PER;I-PER\nآمد;O;O\n;;\nقم;S-LOC;O\n",
		"other order":      "y_pred,y_true,word,score\nI-PER,B-PER,علی,0.9\nO,O,آمد,\n\nO,S-LOC,قم,1\n",
		"sentence numbers": "sentence_id,word,tag,prediction\n1,علی,B-PER,I-PER\n1,\",\",O,O\n2,قم,S-LOC,O\n",
		"gzip, comment":    gzipped(t, "\ufeff# run 3\r\nعلی\tB-PER\tI-PER\r\nآمد\tO\tO\r\n\r\nقم\tS-LOC\tO"),
	} {
		got, err := readPredictions(input, options{})
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
}

func TestPredictionFaults(t *testing.T) {
	const good = "علی B-NP B-PER B-PER\nآمد B-VP O O\n\n"
	for input, message := range map[string]string{
		good + "قم B-NP B-LOC\n":                "line 4: the line has 3 columns where others have 4",
		good + "قم B-NP B-LOC _\n":              "line 4: the word has no prediction",
		good + "قم B-NP LOC O\n":                "line 4: in column 3, of gold tags",
		"علی\tB-PER\n":                          "line 1: in column 1, of gold tags",
		"word,gold,pred\nعلی,B-PER,\n":          "line 2: in column 3, of predicted tags: a tag is missing",
		"word,gold,pred\nعلی,B-PER,O,آمد,O,O\n": "line 2: the line has 6 columns",
		"": "no sentences",
	} {
		_, err := readPredictions(input, options{})
		require.ErrorContains(t, err, message)
	}
	kept, err := readPredictions(good+"قم B-NP LOC O\n", options{SkipBroken: true})
	require.NoError(t, err)
	require.Equal(t, [][]string{{"B-PER", "O"}}, kept.Gold)
}

func TestPredictionsComeBackAsWritten(t *testing.T) {
	for seed := range uint64(600) {
		sentences := randomCorpus(seed, true)
		var want dataset.Predictions
		for _, s := range sentences {
			guess := slices.Clone(s.Tags)
			slices.Reverse(guess)
			for i, tag := range guess {
				if tag == dataset.Unlabelled {
					guess[i] = dataset.Outside
				}
			}
			want.Gold, want.Predicted = append(want.Gold, s.Tags), append(want.Predicted, guess)
		}
		var out strings.Builder
		require.NoError(t, dataset.WritePredictions(&out, sentences, want.Predicted))
		got, err := readPredictions(out.String(), options{})
		require.NoError(t, err, out.String())
		require.Equal(t, want, *got, out.String())
	}
}

func TestWritePredictionsRefusesMisfits(t *testing.T) {
	write := func(gold string, predicted ...[]string) error {
		return dataset.WritePredictions(fullDisk{}, []dataset.Sentence{sentence(gold)}, predicted)
	}
	require.ErrorContains(t, write("a/O"), "1 sentence but 0 predictions")
	require.ErrorContains(t, write("a/O", nil), "1 word but 0 tags")
	require.ErrorContains(t, write("-X-/O", []string{"O"}), "ends a sentence")
}
