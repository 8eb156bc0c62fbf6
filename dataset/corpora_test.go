package dataset_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/internal/corpora"
)

func readCorpus(t *testing.T, opts options, names ...string) []dataset.Sentence {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, corpora.Path(t, name))
	}
	sentences, err := dataset.ReadPaths(opts, paths...)
	require.NoError(t, err)
	return sentences
}

// The figures are those of Table 1 in the BERT-PersNER paper. The published
// files have two O lines fewer than it says.
func TestPEYMAHasThePapersCounts(t *testing.T) {
	counts := dataset.Count(readCorpus(t, options{}, "peyma/fold1", "peyma/fold2", "peyma/fold3"))
	words := map[string]int{"O": counts.Outside}
	for _, c := range counts.Types {
		words[c.Type] = c.Words
	}
	require.Equal(t, map[string]int{"PER": 7675, "ORG": 16964, "LOC": 8782, "TIM": 732, "DAT": 4259, "MON": 2037, "PCT": 699, "O": 261382 - 2}, words)
	require.Equal(t, 9980, counts.Sentences)
}

func TestCorporaReadAsTheyAreAndConvertWithoutLoss(t *testing.T) {
	for _, c := range []struct {
		name                    string
		sentences, words, types int
	}{
		{"arman/test_fold1.txt", 2560, 82119, 6},
		{"peyma/fold1", 3246, 97706, 7},
		{"peyma/pipe-separated-sample.txt", 925, 26806, 7},
		{"persian-ner", 5994, 153064, 5},
		{"parstwiner", 6863, 222917, 6},
		{"multiconer", 3270, 60185, 39},
	} {
		t.Run(c.name, func(t *testing.T) {
			sentences := readCorpus(t, options{}, c.name)
			counts := dataset.Count(sentences)
			require.Equal(t, []int{c.sentences, c.words, c.types}, []int{counts.Sentences, counts.Words, len(counts.Types)})
			for _, format := range formats {
				back := mustRead(t, written(t, format, sentences...), options{})
				require.Len(t, back, len(sentences))
				for i := range back {
					require.Equal(t, show(sentences[i:i+1]), show(back[i:i+1]), format)
				}
			}
		})
	}
}

func TestEachFoldOfArmanIsTheWholeCorpus(t *testing.T) {
	for fold := 1; fold <= 3; fold++ {
		counts := dataset.Count(readCorpus(t, options{}, fmt.Sprintf("arman/train_fold%d.txt", fold), fmt.Sprintf("arman/test_fold%d.txt", fold)))
		require.Equal(t, []int{7681, 249996}, []int{counts.Sentences, counts.Words})
	}
}

func TestNSURLsBrokenLines(t *testing.T) {
	// 395 lines have no TAB, 7 have no word, and 9 have a spoilt tag.
	const lines = 395 + 7 + 9
	_, err := dataset.ReadPaths(options{}, corpora.Path(t, "nsurl/600K.tar.gz"))
	var broken *dataset.BrokenError
	require.ErrorAs(t, err, &broken)
	require.Equal(t, lines, broken.Lines)
	require.ErrorContains(t, err, "600K.tar.gz/NER/600K/NER-101960: line 1261")

	var summary dataset.Summary
	counts := dataset.Count(readCorpus(t, options{SkipBroken: true, Summary: &summary}, "nsurl/600K.tar.gz"))
	require.Equal(t, dataset.Summary{Skipped: broken.Sentences, BrokenLines: lines}, summary)
	require.Len(t, counts.Types, 7, "PERO and its like are no types")
	require.Equal(t, 580232, counts.Words+counts.Sentences)
}

func TestRawCorporaReadAsPools(t *testing.T) {
	for _, name := range []string{"open-ntrex.txt", "open-treebanks.txt", "open-wikipedia.txt", "research-news.txt"} {
		detected := dataset.Count(readCorpus(t, options{Pool: true}, "raw/"+name))
		require.Equal(t, dataset.Count(readCorpus(t, options{RawText: true}, "raw/"+name)), detected, name)
		require.Equal(t, detected.Words, detected.Unlabelled)
	}
}
