package tokenize_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/corpora"
	"persner/tokenize"
)

// bench/tokenizer_fixture.py writes the checkpoints and the expected ids here.
const fixtures = "testdata/subwords"

var tinyCheckpoints = []string{"wordpiece", "wordpiece-uncased", "unigram", "unigram-resaved", "bpe"}

func readFixture[T any](tb testing.TB, name string) (value T) {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(fixtures, name))
	require.NoError(tb, err)
	require.NoError(tb, json.Unmarshal(data, &value))
	return value
}

// load returns a tiny checkpoint, or a published one from Hugging Face's cache.
func load(tb testing.TB, name string) *tokenize.Subwords {
	tb.Helper()
	folder := filepath.Join(fixtures, name)
	if strings.Contains(name, "/") {
		folder = cachedCheckpoint(tb, name)
	}
	subwords, err := tokenize.LoadSubwords(os.DirFS(folder))
	require.NoError(tb, err)
	return subwords
}

func cachedCheckpoint(tb testing.TB, name string) string {
	tb.Helper()
	home, _ := os.UserHomeDir()
	for _, cache := range []string{os.Getenv("HF_HUB_CACHE"), filepath.Join(os.Getenv("HF_HOME"), "hub"), filepath.Join(home, ".cache/huggingface/hub")} {
		for _, file := range []string{"tokenizer.json", "vocab.txt"} {
			found, _ := filepath.Glob(filepath.Join(cache, "models--"+strings.ReplaceAll(name, "/", "--"), "snapshots/*", file))
			if len(found) > 0 {
				return filepath.Dir(found[0])
			}
		}
	}
	tb.Skipf("needs %s in Hugging Face's cache", name)
	return ""
}

// columnWords returns the first column of corpus files, and "" for a blank line.
func columnWords(tb testing.TB, corpus, pattern, separator string) (words []string) {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(corpora.Path(tb, corpus), pattern))
	require.NoError(tb, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(tb, err)
		for line := range strings.SplitSeq(string(data), "\n") {
			words = append(words, line[:max(0, strings.LastIndex(line, separator))])
		}
	}
	return words
}

func armanWords(tb testing.TB) []string { return columnWords(tb, "arman", "test_fold?.txt", " ") }
func peymaWords(tb testing.TB) []string { return columnWords(tb, "peyma", "fold?/*.txt", "\t") }

// wordSet builds one of the lists of words that the fixture script builds.
func wordSet(tb testing.TB, name string) (words []string) {
	tb.Helper()
	inputs := readFixture[struct {
		Awkward, Alphabet []string
		CodePoints        [][2]rune `json:"code_points"`
	}](tb, "inputs.json")
	switch name {
	case "awkward":
		return inputs.Awkward
	case "triples":
		letters, n := inputs.Alphabet, len(inputs.Alphabet)
		for i := range n * n * n {
			words = append(words, letters[i/n/n]+letters[i/n%n]+letters[i%n])
		}
		return words
	case "code_points":
		for _, span := range inputs.CodePoints {
			for r := span[0]; r <= span[1]; r++ {
				words = append(words, "a"+string(r)+"a")
			}
		}
		return words
	case "arman":
		words = armanWords(tb)
	case "peyma":
		words = peymaWords(tb)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func idsDigest(subwords *tokenize.Subwords, words []string) string {
	hash := sha256.New()
	for _, word := range words {
		fmt.Fprintln(hash, subwords.AppendPieces(nil, word))
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func pieces(subwords *tokenize.Subwords, word string) (texts []string) {
	for _, id := range subwords.AppendPieces(nil, word) {
		texts = append(texts, subwords.Piece(id))
	}
	return texts
}

func eachTinyCheckpoint(t *testing.T, test func(t *testing.T, name string, subwords *tokenize.Subwords)) {
	for _, name := range tinyCheckpoints {
		t.Run(name, func(t *testing.T) { test(t, name, load(t, name)) })
	}
}

// assertStoredIDs checks subwords against Hugging Face's ids for a tiny checkpoint.
func assertStoredIDs(t *testing.T, name string, subwords *tokenize.Subwords) {
	t.Helper()
	want := readFixture[[][]int32](t, name+"/ids.json")
	for i, word := range wordSet(t, "awkward") {
		assert.Equal(t, want[i], subwords.AppendPieces([]int32{}, word), "%+q", word)
	}
}

func TestAwkwardWordsGetHuggingFaceIDs(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, name string, subwords *tokenize.Subwords) {
		assertStoredIDs(t, name, subwords)
		assertStoredIDs(t, name, subwords) // from the cache
	})
}

func TestWordSetsGetHuggingFaceIDs(t *testing.T) {
	for checkpoint, digests := range readFixture[map[string]map[string]string](t, "digests.json") {
		t.Run(checkpoint, func(t *testing.T) {
			subwords := load(t, checkpoint)
			for set, want := range digests {
				t.Run(set, func(t *testing.T) { assert.Equal(t, want, idsDigest(subwords, wordSet(t, set))) })
			}
		})
	}
}

func TestSpecialPieces(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, name string, s *tokenize.Subwords) {
		want := []string{"<s>", "</s>", "<unk>"}
		if strings.HasPrefix(name, "wordpiece") {
			want = []string{"[CLS]", "[SEP]", "[UNK]"}
		}
		assert.Equal(t, want, []string{s.Piece(s.Start()), s.Piece(s.End()), s.Piece(s.Unknown())})
		for _, typed := range []string{want[0], want[1], "<pad>", "<mask>", "[MASK]"} {
			assert.NotContains(t, pieces(s, "a"+typed), typed)
		}
		assert.Empty(t, s.Piece(-1))
		assert.Empty(t, s.Piece(int32(s.Len())))
		assert.NotEmpty(t, s.Piece(int32(s.Len()-1)))
	})
}

func TestAppendPiecesLeavesEarlierIDsAndItsCacheAlone(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, _ string, s *tokenize.Subwords) {
		got := s.AppendPieces([]int32{s.Unknown()}, "𓀀a")
		want := slices.Clone(got)
		assert.Equal(t, s.Unknown(), got[0])
		clear(got)
		assert.Equal(t, want[1:], s.AppendPieces(nil, "𓀀a"))
		assert.Zero(t, testing.AllocsPerRun(10, func() { s.AppendPieces(got[:0], "𓀀a") }))
	})
}

func TestInvalidBytesCountAsReplacementCharacter(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, _ string, s *tokenize.Subwords) {
		assert.Equal(t, pieces(s, "a\ufffdتهران"), pieces(s, "a\xd8تهران"))
	})
}

func TestHugeWordIsCut(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, _ string, s *tokenize.Subwords) {
		for _, unit := range []string{"a", ".", "ب\u064e"} {
			assert.NotEmpty(t, s.AppendPieces(nil, strings.Repeat(unit, 100_000)))
		}
	})
}

func TestSubwordsCanBeShared(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, name string, subwords *tokenize.Subwords) {
		words := wordSet(t, "triples")[:2000]
		want := idsDigest(load(t, name), words)
		var group sync.WaitGroup
		for range 16 {
			group.Go(func() { assert.Equal(t, want, idsDigest(subwords, words)) })
		}
		group.Wait()
	})
}

// exercise fails if subwords panics on word or gives an id out of range.
func exercise(t *testing.T, subwords *tokenize.Subwords, word string) {
	t.Helper()
	for _, id := range subwords.AppendPieces([]int32{subwords.Start(), subwords.End(), subwords.Unknown()}, word) {
		if id < 0 || int(id) >= subwords.Len() {
			require.Failf(t, "id out of range", "%d for %+q", id, word)
		}
	}
}

func FuzzAppendPieces(f *testing.F) {
	var all []*tokenize.Subwords
	for _, name := range tinyCheckpoints {
		all = append(all, load(f, name))
	}
	for _, word := range wordSet(f, "awkward") {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		for _, subwords := range all {
			exercise(t, subwords, word)
		}
	})
}
