package dataset_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/metrics"
)

// optionsOf lets the fuzzer choose the options.
func optionsOf(bits uint8) options {
	bit := func(i int) bool { return bits>>i&1 == 1 }
	opts := options{Pool: bit(0), SkipBroken: bit(1), WidenSpans: bit(2), PreferLatest: bit(3), RawText: bit(4) && bit(0)}
	if bit(5) {
		opts.TagNames = []string{"O", "B-PER", "I-PER"}
	}
	if bit(6) {
		opts.Types = []string{"PER", "LOC", "ORG"}
	}
	if bit(7) {
		opts.TagColumn = 2
	}
	return opts
}

func requirePlacedError(t *testing.T, err error) {
	_, placed := errors.AsType[*dataset.ParseError](err)
	require.True(t, placed, "%v", err)
	require.NotContains(t, err.Error(), "\x1b")
}

// fuzzRead requires of any input an error with its place, or sentences that can
// be written and that come back unchanged.
func fuzzRead(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(0b1111))
	}
	f.Fuzz(func(t *testing.T, input string, bits uint8) {
		sentences, err := read(input, optionsOf(bits))
		if err != nil {
			requirePlacedError(t, err)
			return
		}
		require.NotEmpty(t, sentences)
		require.NoError(t, dataset.Write(new(strings.Builder), dataset.JSONL, sentences))
		for _, format := range formats {
			var out strings.Builder
			if dataset.Write(&out, format, sentences) == nil {
				back := mustRead(t, out.String(), options{Pool: true})
				require.Equal(t, written(t, dataset.JSONL, essence(t, sentences)...), written(t, dataset.JSONL, essence(t, back)...), format)
			}
		}
	})
}

// essence drops the text, and the tags of a sentence that has no label.
func essence(t *testing.T, sentences []dataset.Sentence) []dataset.Sentence {
	sentences = withoutText(t, sentences)
	for i, s := range sentences {
		if strings.Trim(strings.Join(s.Tags, ""), dataset.Unlabelled) == "" {
			sentences[i].Tags = nil
		}
	}
	return sentences
}

func FuzzColumns(f *testing.F) {
	paths, err := filepath.Glob("testdata/same/*")
	require.NoError(f, err)
	seeds := []string{"# unmarked_types = DAT\na\t_\nb\tI-PER\n", "id,text\n1,او رفت.\n", "او به قم رفت. ما نه\n", "1 a 1\n2 b 0\n"}
	for _, path := range paths {
		seeds = append(seeds, fileText(f, path))
	}
	fuzzRead(f, seeds...)
}

func FuzzTokenRecords(f *testing.F) {
	const record = `{"tokens":["a","😀"],"ner_tags":["B-PER","_"],"unmarked_types":["DAT"],"text":"a 😀","word_offsets":[[0,1],[2,3]]}`
	fuzzRead(f, record+"\n"+record, "[\n"+record+",\n"+record+"]", "{\n \"words\": [1, \"\\u0642\"],\n \"tags\": [0, 1.0]}")
}

func FuzzLabelStudio(f *testing.F) {
	fuzzRead(f, written(f, dataset.LabelStudio, sentence("😀/_ a/B-PER b/O")),
		task(annotation(`"ground_truth":true,`, name), annotation(`"was_cancelled":false,"updated_at":"2024-01-01T10:00:00Z",`, city)))
}

func FuzzDoccano(f *testing.F) {
	fuzzRead(f, written(f, dataset.Doccano, sentence("😀/_ a/B-PER b/O")), strings.Repeat(doccano(`"label":[[3,12,"PER"],[23,28,"LOC"]]`), 2),
		`{"text":"a b. c","entities":[{"start_offset":0,"end_offset":1,"label":"PER"}]}`, `{"text":"a b","entities":[{"start":0,"end":1,"type":"X"}]}`)
}

func FuzzArchives(f *testing.F) {
	file := member{"d/a.txt", "a\tB-PER\n"}
	fuzzRead(f, gzipped(f, file.content), zipped(f, file, member{"README", "x"}), tarred(f, file), gzipped(f, tarred(f, file)))
}

// FuzzPredictions requires that whatever is read can be scored.
func FuzzPredictions(f *testing.F) {
	for _, seed := range []string{"a N B-PER I-PER\nb V O O\n-X- O O O\nc N _ S-LOC\n", "title\nsentence,word,gold,pred\n1,\"a\",E-X,O\n", "# c\na\tO\tO\n"} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, input string, bits uint8) {
		tags, err := readPredictions(input, optionsOf(bits))
		if err != nil {
			requirePlacedError(t, err)
			return
		}
		report, err := metrics.Evaluate(tags.Gold, tags.Predicted, metrics.Options{Strict: bits&1 == 1})
		if !errors.Is(err, metrics.ErrNothingToScore) {
			require.NoError(t, err)
			require.LessOrEqual(t, report.Phrase.Correct, min(report.Phrase.Gold, report.Phrase.Predicted))
		}
	})
}
