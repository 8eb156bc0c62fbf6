package vectors

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// gensim wrote these; see bench/vectors_fixture.py.
var fixtures = []string{"word2vec.txt", "word2vec.bin", "glove.txt", "fasttext.bin", "word2vec.txt.bz2", "fasttext.bin.gz"}

func fixture(tb testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return string(data)
}

func read(tb testing.TB, content string, options ReadOptions) *Vectors {
	v, err := Read(tb.Context(), strings.NewReader(content), options)
	require.NoError(tb, err)
	return v
}

func lookup(v *Vectors, word string) []float32 {
	vector := slices.Repeat([]float32{9}, v.Dim())
	v.Lookup(vector, word)
	return vector
}

// assertAsGensim checks the first words, and unknown ones if there should be subwords.
func assertAsGensim(t *testing.T, v *Vectors, words int, subwords bool, delta float64) {
	t.Helper()
	var want struct {
		Words, Unknown []string
		Vectors        map[string][]float32
	}
	require.NoError(t, json.Unmarshal([]byte(fixture(t, "expected.json")), &want))
	require.Equal(t, want.Words[:min(words, len(want.Words))], v.Words())
	for _, word := range v.Words() {
		assert.InDeltaSlice(t, want.Vectors[word], lookup(v, word), delta, word)
	}
	for _, word := range want.Unknown {
		assert.Equal(t, subwords, v.Lookup(make([]float32, v.Dim()), word))
		if !subwords {
			clear(want.Vectors[word])
		}
		assert.InDeltaSlice(t, want.Vectors[word], lookup(v, word), delta, word)
	}
}

const all = math.MaxInt32

func TestFilesOfGensim(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			for _, options := range []ReadOptions{{}, {MaxWords: 3}, {MaxWords: 1000}, {NoSubwords: true}} {
				v, err := Load(t.Context(), filepath.Join("testdata", name), options)
				require.NoError(t, err)
				words := all
				if options.MaxWords > 0 {
					words = options.MaxWords
				}
				assertAsGensim(t, v, words, strings.HasPrefix(name, "fasttext") && !options.NoSubwords, 1e-6)
			}
		})
	}
}

func TestAnArchiveHoldsOneFile(t *testing.T) {
	zipped := func(names ...string) string {
		var packed bytes.Buffer
		w, files := zip.NewWriter(&packed), fstest.MapFS{}
		for _, name := range names {
			files[name] = &fstest.MapFile{Data: []byte(fixture(t, "glove.txt"))}
		}
		require.NoError(t, errors.Join(w.AddFS(files), w.Close()))
		return packed.String()
	}
	assertAsGensim(t, read(t, zipped("LICENSE", "a.vec"), ReadOptions{}), all, false, 1e-6)
	for message, content := range map[string]string{"b.vec: it is a second file": zipped("a.vec", "b.vec"), "no file": zipped("LICENSE")} {
		_, err := Read(t.Context(), strings.NewReader(content), ReadOptions{})
		require.ErrorContains(t, err, message)
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for _, name := range []string{"word2vec.txt", "glove.txt"} {
		text := fixture(t, name)
		wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, variant := range []string{
			"\ufeff" + text, wide, "\n" + text + "\n\n", strings.TrimSpace(text), strings.ReplaceAll(text, " ", "\t"),
			strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", " \n"),
		} {
			assertAsGensim(t, read(t, variant, ReadOptions{}), all, false, 1e-6)
		}
	}
}

func TestOddWords(t *testing.T) {
	v := read(t, "بندر عباس 1 2\n. . . 3 4\n\u00a0 5 6\n12 7 8\nکت\xd8 9 1e-2\n", ReadOptions{})
	assert.Equal(t, []string{"بندر عباس", ". . .", "\u00a0", "12", "کت\ufffd"}, v.Words())
	assert.Equal(t, []float32{1, 2}, lookup(v, "بندر\u200cعباس"))

	const arabic = "\xd3\xe1\xc7\xe3 1 2\n\xe3\xe4 3 4\n"
	_, err := Read(t.Context(), strings.NewReader(arabic), ReadOptions{})
	require.ErrorContains(t, err, "name its encoding")
	assert.Equal(t, []string{"سلام", "من"}, read(t, arabic, ReadOptions{Encoding: "windows-1256"}).Words())
	assert.Equal(t, []string{"سلام", "من"}, read(t, "2 2\n"+arabic, ReadOptions{Encoding: "windows-1256"}).Words())
}

func TestWrittenFilesReadBack(t *testing.T) {
	v := read(t, fixture(t, "fasttext.bin"), ReadOptions{})
	for name, subwords := range map[string]bool{"v.vec": false, "v.TXT.gz": false, "v.bin": true, "v.bin.gz": true} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, v.Save(path))
		again, err := Load(t.Context(), path, ReadOptions{})
		require.NoError(t, err)
		assertAsGensim(t, again, all, subwords, 1e-6)
	}
	require.ErrorContains(t, v.Write(new(bytes.Buffer), "csv"), "unknown format")

	plain := read(t, fixture(t, "word2vec.bin"), ReadOptions{})
	for _, format := range []Format{Word2VecText, Word2VecBinary, FastTextBinary} {
		var file bytes.Buffer
		require.NoError(t, plain.Write(&file, format))
		assert.Equal(t, plain, read(t, file.String(), ReadOptions{}), format)
	}
}

// fastTextWith returns the fixture with its header changed.
func fastTextWith(t *testing.T, change func(*fastTextHeader)) string {
	data := []byte(fixture(t, "fasttext.bin"))
	var h fastTextHeader
	_, err := binary.Decode(data, binary.LittleEndian, &h)
	require.NoError(t, err)
	change(&h)
	_, err = binary.Encode(data, binary.LittleEndian, h)
	require.NoError(t, err)
	return string(data)
}

func TestFaultsAreNamedAndCostNoMemory(t *testing.T) {
	bin, fastText := fixture(t, "word2vec.bin"), fixture(t, "fasttext.bin")
	huge := fastTextWith(t, func(h *fastTextHeader) { h.Buckets = all })
	rows := func(n uint64) string { return string(binary.LittleEndian.AppendUint64(nil, n)) }
	words := uint64(read(t, fastText, ReadOptions{}).Len())
	for _, c := range [][2]string{
		{"", "empty"},
		{"a sentence of text\n", "line 1"},
		{"a 1 2\nb 3\n", "line 2: want a word and 2 numbers, found 1"},
		{"a 1 2\nb 3.5 4 5\n", "line 2: want a word and 2 numbers, found more"},
		{"1 2\na 0,5 0,25\n", `"0,25" is no finite number`},
		{"a 1 NaN\n", "no finite number"},
		{"a 1 1e39\n", "no finite number"},
		{"3 2\na 1 2\n", "1 of the 3 words"},
		{"1 2\na 1 2\nb 3 4\n", "declares only 1 words"},
		{"2000000000 10000\na 1 2\n", "line 2"},
		{"2000000000 10000\na " + strings.Repeat("\x00", 50_000), "word"},
		{"1 999999999999\n", "dimensions"},
		{"1 1\na \x00\x00\xc0\x7f", "not a number"},
		{"\x80\x04\x95gensim.models", "pickle"},
		{bin[:len(bin)-7], "cut short"},
		{bin + bin, "goes on"},
		{fastText[:1000], "cut short"},
		{huge, "its matrix is"},
		{strings.Replace(huge[:1000], rows(words+97), rows(words+all), 1), "cut short"},
		{fastTextWith(t, func(h *fastTextHeader) { h.Entries, h.Words = all, all }), "cut short"},
		{fastTextWith(t, func(h *fastTextHeader) { h.MaxN = all }), "subwords of"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(t.Context(), strings.NewReader(c[0]), ReadOptions{})
		runtime.ReadMemStats(&after)
		require.ErrorIs(t, err, ErrFormat, c[1])
		require.ErrorContains(t, err, c[1])
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20), c[1])
	}
	_, err := Read(t.Context(), strings.NewReader(fastTextWith(t, func(h *fastTextHeader) { h.Pruned = 0 })), ReadOptions{})
	require.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestReadingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range fixtures {
		_, err := Load(ctx, filepath.Join("testdata", name), ReadOptions{})
		require.ErrorIs(t, err, context.Canceled, name)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(f, name), uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, maxWords uint8) {
		v, err := Read(t.Context(), strings.NewReader(content), ReadOptions{MaxWords: int(maxWords)})
		if err != nil {
			return
		}
		again, err := FromWeights(v.Weights(""), "")
		require.NoError(t, err)
		require.Equal(t, v.Words(), again.Words())
		require.True(t, finite(lookup(v, v.Words()[0])))
		v.Nearest("unknown", 2)
		var file bytes.Buffer
		require.NoError(t, v.Write(&file, Word2VecText))
		require.Equal(t, v.Len(), read(t, file.String(), ReadOptions{}).Len())
	})
}
