package dataset_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

var (
	formats = []dataset.Format{dataset.CoNLL, dataset.JSONL, dataset.LabelStudio, dataset.Doccano}
	schemes = []dataset.Scheme{dataset.IOB2, dataset.IOB1, dataset.BIOES, dataset.BILOU}

	// Words that a reader could take for something else.
	awkwardWords = []string{
		"قم", "علي", "می\u200cرود", "می رود", "\u200c", "\u200f", "\u00a0", "ـ", "😀", "👨\u200d👩\u200d👧", "۱۲", "1", "7", "1,200",
		"#", "#سفر", "# id", "#a = b", "##", "|", "||", "a|O", ",", "a,O", ";", `"`, `""`, `"a"`, `\n`, "'", "[", "{", `{"a":`, "[]", "//", "```",
		"O", "_", "B-PER", "a O", "word", "tag", "text", "sep=,", "<b>&", "\x1b[0m", "\u2028", ".",
	}
	awkwardTypes = []string{"PER", "loc", "Medication/Vaccine", "work of art", "نام\u200cجا", "B-X", "O"}
)

// randomCorpus makes a few sentences. If partial, some words are unlabelled.
func randomCorpus(seed uint64, partial bool) []dataset.Sentence {
	random := rand.New(rand.NewPCG(seed, 0))
	sentences := make([]dataset.Sentence, 1+random.IntN(1+int(seed%2)*30))
	for i := range sentences {
		s := &sentences[i]
		for range 1 + random.IntN(5) {
			first, rest := "O", "O"
			if kind := random.IntN(5); kind < 2 {
				name := awkwardTypes[random.IntN(len(awkwardTypes))]
				first, rest = "B-"+name, "I-"+name
			} else if kind == 2 && partial && s.Tags != nil {
				first, rest = "_", "_"
			}
			for range 1 + random.IntN(3) {
				s.Words, s.Tags = append(s.Words, awkwardWords[random.IntN(len(awkwardWords))]), append(s.Tags, first)
				first = rest
			}
		}
		if random.IntN(5) == 0 {
			s.Unmarked = []string{"DAT", "time of day"}
		}
	}
	return sentences
}

// withoutText checks that offsets slice to their words, and then drops them.
func withoutText(t *testing.T, sentences []dataset.Sentence) []dataset.Sentence {
	t.Helper()
	bare := make([]dataset.Sentence, len(sentences))
	for i, s := range sentences {
		for j, at := range s.Offsets {
			require.Equal(t, s.Words[j], s.Text[at.Start:at.End])
		}
		bare[i] = dataset.Sentence{Words: s.Words, Tags: s.Tags, Unmarked: s.Unmarked}
	}
	return bare
}

func TestWriteThenReadIsTheIdentity(t *testing.T) {
	for seed := range uint64(600) {
		sentences := randomCorpus(seed, seed%3 == 0)
		for _, format := range formats {
			require.Equal(t, sentences, withoutText(t, mustRead(t, written(t, format, sentences...), options{})), "%s, seed %d", format, seed)
		}
		for _, scheme := range schemes {
			var out strings.Builder
			require.NoError(t, dataset.WriteColumns(&out, scheme, sentences))
			require.Equal(t, sentences, mustRead(t, out.String(), options{}), "%s, seed %d", scheme, seed)
		}
	}
}

func TestRawTextAndItsOffsetsSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		text := "قم"
		for range 20 {
			text += []string{"", " ", "  ", "\t", "\r\n"}[random.IntN(5)] + awkwardWords[random.IntN(len(awkwardWords))]
		}
		sentences, err := dataset.FromText(text)
		require.NoError(t, err)
		for _, format := range formats[1:] {
			require.Equal(t, sentences, mustRead(t, written(t, format, sentences...), options{Pool: true}), format)
		}
		require.Equal(t, withoutText(t, sentences), mustRead(t, written(t, dataset.CoNLL, sentences...), options{Pool: true}))
	}
}

func TestWriteRefusesWhatWouldNotComeBack(t *testing.T) {
	for _, c := range []struct {
		format  dataset.Format
		bad     dataset.Sentence
		message string
	}{
		{dataset.JSONL, dataset.Sentence{}, "no words"},
		{dataset.JSONL, dataset.Sentence{Words: []string{"a\tb"}}, "holds a TAB"},
		{dataset.JSONL, dataset.Sentence{Words: []string{"a "}}, "padding"},
		{dataset.JSONL, dataset.Sentence{Words: []string{"\xff"}}, "not UTF-8"},
		{dataset.JSONL, dataset.Sentence{Words: []string{"a"}, Tags: []string{}}, "1 word but 0 tags"},
		{dataset.Doccano, dataset.Sentence{Words: []string{"a"}, Text: "a", Offsets: []dataset.Offset{{0, 2}}}, "not at its offset"},
		{dataset.CoNLL, sentence("a/S-PER"), "not an IOB2 tag"},
		{dataset.CoNLL, sentence("a/B-x,y"), "cannot be a type"},
		{dataset.CoNLL, sentence("-DOCSTART-/O"), "write JSONL"},
		{dataset.LabelStudio, sentence("a/_ b/I-PER"), "starts in unlabelled words"},
	} {
		var out strings.Builder
		err := dataset.Write(&out, c.format, []dataset.Sentence{sentence("a/O"), c.bad})
		require.ErrorContains(t, err, "sentence 2: ")
		require.ErrorContains(t, err, c.message)
		require.Empty(t, out.String())
	}
	require.ErrorContains(t, dataset.Write(fullDisk{}, "xml", nil), "unknown format")
	require.ErrorContains(t, dataset.WriteColumns(fullDisk{}, 9, nil), "unknown tag scheme")
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	one := []dataset.Sentence{sentence("a/O")}
	for _, format := range formats {
		require.ErrorIs(t, dataset.Write(fullDisk{}, format, one), errFull)
	}
	require.ErrorIs(t, dataset.WritePredictions(fullDisk{}, one, [][]string{{"O"}}), errFull)
}
