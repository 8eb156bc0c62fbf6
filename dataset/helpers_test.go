package dataset_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

type options = dataset.ReadOptions

// sentence builds one from "word/tag word/tag".
func sentence(pairs string) (s dataset.Sentence) {
	for pair := range strings.FieldsSeq(pairs) {
		word, tag, _ := strings.Cut(pair, "/")
		s.Words, s.Tags = append(s.Words, word), append(s.Tags, tag)
	}
	return s
}

// show is the inverse of sentence, with " ¶ " between sentences.
func show(sentences []dataset.Sentence) string {
	var lines []string
	for _, s := range sentences {
		var pairs []string
		for i, word := range s.Words {
			if s.Tags != nil {
				word += "/" + s.Tags[i]
			}
			pairs = append(pairs, word)
		}
		lines = append(lines, strings.Join(pairs, " "))
	}
	return strings.Join(lines, " ¶ ")
}

func read(content string, opts options) ([]dataset.Sentence, error) {
	return dataset.Read(strings.NewReader(content), "input", opts)
}

func mustRead(t *testing.T, content string, opts options) []dataset.Sentence {
	t.Helper()
	sentences, err := read(content, opts)
	require.NoError(t, err, "%.2000s", content)
	return sentences
}

func written(tb testing.TB, format dataset.Format, sentences ...dataset.Sentence) string {
	tb.Helper()
	var out strings.Builder
	require.NoError(tb, dataset.Write(&out, format, sentences))
	return out.String()
}

func fileText(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	require.NoError(tb, err)
	return string(content)
}

func gzipped(tb testing.TB, content string) string {
	tb.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, content)
	require.NoError(tb, err)
	require.NoError(tb, w.Close())
	return out.String()
}

type member struct{ name, content string }

func zipped(tb testing.TB, members ...member) string {
	tb.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, m := range members {
		file, err := w.Create(m.name)
		require.NoError(tb, err)
		_, err = io.WriteString(file, m.content)
		require.NoError(tb, err)
	}
	require.NoError(tb, w.Close())
	return out.String()
}

func tarred(tb testing.TB, members ...member) string {
	tb.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, m := range members {
		require.NoError(tb, w.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content))}))
		_, err := io.WriteString(w, m.content)
		require.NoError(tb, err)
	}
	require.NoError(tb, w.Close())
	return out.String()
}

// A reading is an input and its sentences, as show gives them.
type reading struct {
	name, input string
	opts        options
	want        string
}

func checkReadings(t *testing.T, readings []reading) {
	for _, c := range readings {
		t.Run(c.name, func(t *testing.T) { require.Equal(t, c.want, show(mustRead(t, c.input, c.opts))) })
	}
}

// A refusal is an input, a part of its error's message, and the cause, if it has one.
type refusal struct {
	name, input string
	opts        options
	message     string
	cause       error
}

func checkRefusals(t *testing.T, refusals []refusal) {
	for _, c := range refusals {
		t.Run(c.name, func(t *testing.T) {
			sentences, err := read(c.input, c.opts)
			require.Empty(t, show(sentences))
			require.ErrorContains(t, err, c.message)
			if c.cause != nil {
				require.ErrorIs(t, err, c.cause)
			}
		})
	}
}
