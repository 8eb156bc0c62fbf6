package dataset_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

func TestEveryFormGivesTheSameSentences(t *testing.T) {
	expected := fileText(t, "testdata/expected.conll")
	paths, err := filepath.Glob("testdata/same/*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			sentences, err := dataset.ReadPaths(options{}, path)
			require.NoError(t, err)
			inCapitals, err := dataset.MapTypes(sentences, map[string]string{"per": "PER", "loc": "LOC", "org": "ORG"}, nil)
			require.NoError(t, err)
			require.Equal(t, expected, written(t, dataset.CoNLL, inCapitals...))

			// A pipe has no name to go by, and gives its bytes in any pieces.
			piped, err := dataset.ReadPaths(options{Stdin: iotest.OneByteReader(strings.NewReader(fileText(t, path)))}, "-")
			require.NoError(t, err)
			require.Equal(t, sentences, piped)
		})
	}
}

func TestRefusedFilesNameThePlaceAndTheRemedy(t *testing.T) {
	for name, message := range map[string]string{
		"bad-tag-line-3.txt":  `line 3: "X-" is not a tag; write O`,
		"empty.txt":           "no sentences: it is empty; give a corpus",
		"no-tag-line-2.txt":   `line 2: "کشور" has no tag; add one in column 2`,
		"numbered-tags.jsonl": `line 1: the tags are numbers, such as "5"; give the names`,
		"uneven.jsonl":        "line 1: it has 2 words but 1 tag; give each word one tag",
		"windows-1256.txt":    "line 1: byte 1: not UTF-8 text; save the file as UTF-8, or name its encoding",
	} {
		path := filepath.Join("testdata", "refused", name)
		sentences, err := dataset.ReadPaths(options{}, path)
		require.ErrorContains(t, err, path+": "+message)
		require.Nil(t, sentences)
	}
}

func TestOptionsAnswerRefusals(t *testing.T) {
	names := strings.Fields("O B-PER I-PER B-ORG I-ORG B-LOC I-LOC")
	checkReadings(t, []reading{
		{"encoding", fileText(t, "testdata/refused/windows-1256.txt"), options{Encoding: "windows-1256"}, "تهران/B-LOC است/O"},
		{"tag names", fileText(t, "testdata/refused/numbered-tags.jsonl"), options{TagNames: names}, "تهران/B-LOC است/O"},
		{"a mark beats the named encoding", "\ufeffقم\tB-LOC", options{Encoding: "windows-1256"}, "قم/B-LOC"},
		{"UTF-16 without its mark", "a\x00\t\x00O\x00", options{Encoding: "utf-16le"}, "a/O"},
		{"numbers in columns", "قم 5\nرفت 0\n", options{TagNames: names}, "قم/B-LOC رفت/O"},
		{"bare types", "علی PER\nکریمی PER\nرفت O\n", options{Types: []string{"Per"}}, "علی/B-Per کریمی/I-Per رفت/O"},
		{"tag column", "قم\tB-LOC\tI-LOC\nرفت\tO\tB-PER\n", options{TagColumn: 2}, "قم/B-LOC رفت/O"},
		{"word column", "go\tرفت\tO\n", options{WordColumn: 2}, "رفت/O"},
	})
	checkRefusals(t, []refusal{
		{"unknown encoding", "a\tO", options{Encoding: "latin-99"}, "unknown encoding", nil},
		{"UTF-16 without its mark", "a\x00\t\x00O\x00", options{}, "line 1", dataset.ErrEncoding},
		{"bad bytes late in the file", strings.Repeat("قم\tO\n", 5000) + "\xff\tO\n", options{SkipBroken: true}, "line 5001", dataset.ErrEncoding},
		{"too few tag names", "قم 7\n", options{TagNames: names}, `"7" has no name`, dataset.ErrNumberedTags},
		{"unlisted type", "قم B-LOC\n", options{Types: []string{"PER"}}, `"LOC"`, dataset.ErrUnknownType},
		{"one column for both", "a\tO", options{WordColumn: 1, TagColumn: 1}, "two different", dataset.ErrColumns},
		{"no such column", "a\tO", options{TagColumn: 3}, "2 columns", dataset.ErrColumns},
	})
}

func TestBrokenLinesAreReportedInOneGoOrSkipped(t *testing.T) {
	input := "قم\tB-LOC\n\n" + strings.Repeat("یک\tO\nدو\nسه\tX\nپنج\tO\n\n", 4) + "ری\tB-LOC\n"
	_, err := read(input, options{})
	var broken *dataset.BrokenError
	require.ErrorAs(t, err, &broken)
	require.Equal(t, []int{8, 4, 5, 4}, []int{broken.Lines, broken.Sentences, len(broken.First), broken.First[0].Line})
	require.ErrorContains(t, err, "and 3 more")

	var summary dataset.Summary
	require.Equal(t, "قم/B-LOC ¶ ری/B-LOC", show(mustRead(t, input, options{SkipBroken: true, Summary: &summary})))
	require.Equal(t, "left out 4 sentences with 8 broken lines", summary.String())

	_, err = read("یک\tO\nدو\tX\n", options{SkipBroken: true})
	require.ErrorAs(t, err, &broken, "skipping must not leave nothing")
}

func TestErrorsDoNotSteerATerminal(t *testing.T) {
	_, err := read(zipped(t, member{"\x1b[2J.txt", "a\tO\nb\t\x1b[31m\nc\tB-\x1b[0m\n"}), options{})
	require.ErrorContains(t, err, "2 broken lines")
	require.NotContains(t, err.Error(), "\x1b")
}

func TestFoldersAndArchives(t *testing.T) {
	members := []member{
		{"c/.hidden", "\x00"}, {"c/1", "قم\tB-LOC"}, {"c/2.gz", gzipped(t, "ری B-loc\n")}, {"c/README.md", "# A corpus"},
		{"c/sub/3.jsonl", `{"tokens": ["رفت"], "ner_tags": ["O"]}`}, {"c/1.bak", "قم\tO"}, {"__MACOSX/c/1", "\x00"},
	}
	folder, memory := t.TempDir(), fstest.MapFS{}
	for _, m := range members {
		memory[m.name] = &fstest.MapFile{Data: []byte(m.content)}
	}
	require.NoError(t, os.CopyFS(folder, memory))
	zipPath := filepath.Join(t.TempDir(), "corpus.zip")
	require.NoError(t, os.WriteFile(zipPath, []byte(zipped(t, members...)), 0o600))

	for name, open := range map[string]func(options) ([]dataset.Sentence, error){
		"folder":     func(o options) ([]dataset.Sentence, error) { return dataset.ReadPaths(o, folder) },
		"fs":         func(o options) ([]dataset.Sentence, error) { return dataset.ReadFS(memory, o, ".") },
		"zip file":   func(o options) ([]dataset.Sentence, error) { return dataset.ReadPaths(o, zipPath) },
		"zip stream": func(o options) ([]dataset.Sentence, error) { return read(zipped(t, members...), o) },
		"tar.gz":     func(o options) ([]dataset.Sentence, error) { return read(gzipped(t, tarred(t, members...)), o) },
	} {
		var summary dataset.Summary
		sentences, err := open(options{Summary: &summary})
		require.NoError(t, err, name)
		require.Equal(t, "قم/B-LOC ¶ ری/B-LOC ¶ رفت/O", show(sentences), name)
		require.Len(t, summary.Ignored, 2, name)
	}

	_, err := dataset.ReadPaths(options{}, folder, filepath.Join(folder, "absent"))
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = dataset.ReadPaths(options{}, folder, t.TempDir())
	require.ErrorIs(t, err, dataset.ErrEmpty)
}

func TestContainersThatCannotBeRead(t *testing.T) {
	whole := gzipped(t, tarred(t, member{"a", strings.Repeat("قم\tO\n", 999)}))
	checkRefusals(t, []refusal{
		{"cut short", whole[:len(whole)-4], options{SkipBroken: true}, "cut short", io.ErrUnexpectedEOF},
		{"wrong checksum", whole[:len(whole)-8] + "00000000", options{}, "checksum", nil},
		{"fault in a member", zipped(t, member{"d/a", "قم\tO\nری"}), options{}, "input/d/a: line 2", nil},
		{"xlsx", zipped(t, member{"[Content_Types].xml", ""}), options{}, "save it as CSV", nil},
		{"xz", "\xfd7zXZ\x00", options{}, "unpack it first", nil},
		{"Parquet", "PAR1\x15", options{}, "export it as JSONL", nil},
	})
}

func TestAFailedReadIsNeverAShorterCorpus(t *testing.T) {
	failure := errors.New("disk failed")
	for _, format := range formats {
		whole := written(t, format, randomCorpus(1, false)...)
		for _, size := range []int{0, 10, 300, len(whole) / 2, len(whole)} {
			_, err := dataset.Read(io.MultiReader(strings.NewReader(whole[:size]), iotest.ErrReader(failure)), "input", options{SkipBroken: true})
			require.ErrorIs(t, err, failure, "%s after %d bytes", format, size)
		}
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i], e.at = e.text[e.at], (e.at+1)%len(e.text)
	}
	return len(p), nil
}

func TestStreamReadsOnlyWhatItsCallerTakes(t *testing.T) {
	record := `{"tokens": ["قم"], "ner_tags": ["B-LOC"]}`
	for _, c := range [][2]string{{"", "قم\tB-LOC\n\n"}, {"", record + "\n"}, {"[", record + ","}} {
		taken := 0
		for s, err := range dataset.Stream(io.MultiReader(strings.NewReader(c[0]), &endless{text: c[1]}), "input", options{}) {
			require.NoError(t, err)
			require.Equal(t, sentence("قم/B-LOC"), s.Clone())
			if taken++; taken == 1000 {
				break
			}
		}
		require.Equal(t, 1000, taken)
	}
}

func TestPools(t *testing.T) {
	pool := options{Pool: true}
	checkReadings(t, []reading{
		{"running text", "او به قم رفت. ما ماندیم.\nسلام\n", pool, "او به قم رفت . ¶ ما ماندیم . ¶ سلام"},
		{"a word on each line", "او\nرفت\n\nما\n", pool, "او رفت ¶ ما"},
		{"short lines as text", "او\nرفت\n", options{RawText: true}, "او ¶ رفت"},
		{"text column", "id,text\n1,\"او رفت, ما ماندیم\"\n2,سلام\n", pool, "او رفت , ما ماندیم ¶ سلام"},
		{"empty tag column", "word,tag\nاو,\nرفت,\n", pool, "او رفت"},
		{"tokens", `{"tokens": ["او", "رفت"]}`, pool, "او رفت"},
		{"texts", `{"text": "او رفت."}`, pool, "او رفت ."},
		{"labels are kept", "قم\tB-LOC\n\nری\t_\n", pool, "قم/B-LOC ¶ ری"},
	})
	checkRefusals(t, []refusal{
		{"text", "او به قم رفت.\n", options{}, "pool", dataset.ErrNoLabels},
		{"table", "id,word\n1,او\n", options{}, "pool", dataset.ErrNoLabels},
		{"tokens", `{"tokens": ["او"]}`, options{}, "pool", dataset.ErrNoLabels},
		{"texts", `{"text": "او"}`, options{}, "pool", dataset.ErrNoLabels},
	})
}
