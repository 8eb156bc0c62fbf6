package rawtext

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"persner/internal/corpora"
	"persner/internal/textfile"
)

// Each sample holds these paragraphs.
var (
	samples = []string{"plain.txt", "extracted.txt", "extracted.jsonl", "dump.xml"}
	want    = []string{"شیراز مرکز فارس است. باغ دارد.", "حافظ & سعدی", "تبریز سرد است."}
)

func sample(tb testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return string(data)
}

func collect[T any](stream iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range stream {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

func read(text string) ([]string, error) {
	return collect(ReadParagraphs(strings.NewReader(text), "in", Options{}))
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestEveryFormGivesTheSameParagraphs(t *testing.T) {
	for _, name := range samples {
		text := sample(t, name)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for variant, content := range map[string]string{
			"clean": text, "BOM": "\ufeff" + text, "UTF-16": wide, "gzip": gzipped(text), "blank lines": "\n \n" + text + "\n\n",
			"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"), "no last break": strings.TrimSpace(text),
		} {
			got, err := collect(ReadParagraphs(iotest.OneByteReader(strings.NewReader(content)), name, Options{}))
			require.NoError(t, err, "%s, %s", name, variant)
			assert.Equal(t, want, got, "%s, %s", name, variant)
		}
		got, err := read(gzipped("\ufeff"+text) + gzipped("\ufeff"+text))
		require.NoError(t, err)
		assert.Equal(t, append(want[:3:3], want...), got, "%s joined to itself", name)
	}
}

func TestFoldersAreReadInOrderOnEachLoop(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"AB/wiki_00.bz2": sample(t, "dump.xml.bz2"), "AA/wiki_00": "یک", "AA/empty": "", ".DS_Store": "\x00", ".git/HEAD": "دو"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	stream := Paragraphs(Options{}, dir)
	for range 2 {
		got, err := collect(stream)
		require.NoError(t, err)
		assert.Equal(t, append([]string{"یک"}, want...), got)
	}
}

func TestAnArchiveIsReadAsAFolder(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	require.NoError(t, w.AddFS(fstest.MapFS{"README": {Data: []byte("About")}, "a/dump.bz2": {Data: []byte(sample(t, "dump.xml.bz2"))}}))
	require.NoError(t, w.Close())
	got, err := read(packed.String())
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestStandardInputIsReadOnce(t *testing.T) {
	stream := Sentences(Options{Stdin: strings.NewReader("علي آمد. رفت")}, "-")
	got, err := collect(stream)
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"علي", "آمد", "."}, {"رفت"}}, got)
	_, err = collect(stream)
	require.ErrorIs(t, err, ErrReadTwice)
}

func TestALoopCanEndEarly(t *testing.T) {
	for _, name := range samples {
		for sentence, err := range Sentences(Options{}, filepath.Join("testdata", name)) {
			require.NoError(t, err)
			assert.Equal(t, []string{"شیراز", "مرکز", "فارس", "است", "."}, sentence)
			break
		}
	}
}

func TestAnEncodingIsNamed(t *testing.T) {
	const salam = "ok\n\xd3\xe1\xc7\xe3"
	_, err := read(salam)
	require.ErrorIs(t, err, ErrEncoding)
	require.ErrorContains(t, err, "line 2")
	got, err := collect(ReadParagraphs(strings.NewReader(salam), "in", Options{Encoding: "windows-1256"}))
	require.NoError(t, err)
	assert.Equal(t, []string{"ok", "سلام"}, got)
}

func TestOtherRecordsKeepTheirText(t *testing.T) {
	got, err := read(`{"title": 5, "text": "[[a]] &amp;\r\nb"}`)
	require.NoError(t, err)
	assert.Equal(t, []string{"[[a]] &amp;", "b"}, got)
}

func TestFaultsAreNamed(t *testing.T) {
	dump, packed := sample(t, "dump.xml"), gzipped(sample(t, "plain.txt"))
	for input, message := range map[string]string{
		"":                                    "in: no text",
		" \n\n":                               "in: no text",
		"a\x00b\x00":                          "name its encoding",
		`{"text": "a"}` + "\n" + `{"b": "a"}`: `line 2: the record has no "text"`,
		"{\n\"text\": \"a\"\n}":               "line 1: want a whole JSON record",
		`[{"text": "a"}]`:                     "JSON array",
		"// exported\n" + `{"text": "a"}`:     "other lines come before",
		"<!DOCTYPE html><p>a":                 "no MediaWiki dump",
		strings.Split(dump, "<redir")[0]:      "cut short",
		strings.Replace(dump, "سرد", "\xd3", 1): "name its encoding",
		packed[:len(packed)-9]:                  "cut short",
	} {
		_, err := read(input)
		require.ErrorContains(t, err, message, input)
	}
	_, err := collect(Paragraphs(Options{}, filepath.Join(t.TempDir(), "absent")))
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = collect(Paragraphs(Options{}))
	require.ErrorIs(t, err, ErrEmpty)
	_, err = collect(Paragraphs(Options{Encoding: "farsi"}, "testdata"))
	require.ErrorContains(t, err, "unknown encoding")
}

func TestOneLongLineIsCutBetweenWords(t *testing.T) {
	text := strings.Repeat("کتاب ", 300_000) + "پایان"
	got, err := read(text)
	require.NoError(t, err)
	assert.Len(t, got, 3)
	assert.Len(t, strings.Join(got, " "), len(text))
	assert.Len(t, strings.Fields(strings.Join(got, " ")), 300_001)
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("a"), len(p))), nil }

func TestEndlessRecordsAreRefused(t *testing.T) {
	for _, start := range []string{"", `{"text": "`, "<mediawiki><page><revision><text>"} {
		_, err := collect(ReadParagraphs(io.MultiReader(strings.NewReader(start), endless{}), "in", Options{}))
		require.ErrorIs(t, err, ErrLimit, start)
	}
}

func TestARealArticleLosesItsMarkup(t *testing.T) {
	got, err := collect(Paragraphs(Options{}, corpora.Path(t, "raw/fawiki-one-page.xml.bz2")))
	require.NoError(t, err)
	assert.Contains(t, got, "یک سوم شهر برلین از جنگل، پارک، باغ، رود، آبراهه، و دریاچه تشکیل شده\u200cاست.")
	assert.NotRegexp(t, `[][{}<>|=&]|''|رده:|http`, strings.Join(got, "\n"))
}

func FuzzReadParagraphs(f *testing.F) {
	for _, name := range append(samples[:4:4], "dump.xml.bz2") {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, input string) {
		got, _ := read(input)
		for _, paragraph := range got {
			require.True(t, textfile.IsText(paragraph))
			require.NotEmpty(t, strings.TrimSpace(paragraph))
			require.NotContains(t, paragraph, "\n")
		}
	})
}

func BenchmarkDump(b *testing.B) {
	file, err := os.Open(corpora.Path(b, "raw/fawiki-one-page.xml.bz2"))
	require.NoError(b, err)
	defer file.Close()
	dump, err := io.ReadAll(bzip2.NewReader(file))
	require.NoError(b, err)
	text := strings.Repeat(string(dump), 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := read(text)
		require.NoError(b, err)
	}
}
