package tokenize_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/tokenize"
)

func TestTrimCutsKeptWordsAsBefore(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, _ string, full *tokenize.Subwords) {
		random := rand.New(rand.NewPCG(5, 6))
		all := wordSet(t, "awkward")
		for range 20 {
			words := slices.DeleteFunc(slices.Clone(all), func(string) bool { return random.IntN(4) > 0 })
			var used []int32
			for _, word := range words {
				used = full.AppendPieces(used, word)
			}
			trimmed, oldIDs := full.Trim(func(id int32) bool { return slices.Contains(used, id) })
			trimmed = unmarshal(t, marshal(t, trimmed))

			require.Len(t, oldIDs, trimmed.Len())
			require.Less(t, trimmed.Len(), full.Len())
			require.True(t, slices.IsSorted(oldIDs))
			for id, old := range oldIDs {
				require.Equal(t, full.Piece(old), trimmed.Piece(int32(id)))
			}
			for _, word := range words {
				require.Equal(t, pieces(full, word), pieces(trimmed, word), "%+q", word)
			}
			for _, word := range all {
				exercise(t, trimmed, word)
			}
		}
	})
}

func TestTrimAlwaysKeepsTheSpecialPieces(t *testing.T) {
	for name, want := range map[string][]string{
		"wordpiece": {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"},
		"unigram":   {"<s>", "<pad>", "</s>", "<unk>", "<mask>"},
	} {
		full := load(t, name)
		trimmed, oldIDs := full.Trim(func(int32) bool { return false })
		var got []string
		for _, id := range oldIDs {
			got = append(got, full.Piece(id))
		}
		assert.Equal(t, want, got)
		assert.Equal(t, []int32{full.Start(), full.End()}, []int32{oldIDs[trimmed.Start()], oldIDs[trimmed.End()]})
		assert.Equal(t, []int32{trimmed.Unknown()}, trimmed.AppendPieces(nil, "تهران"))
	}
}

func TestTrimmedVocabularyFallsBackOnCharacters(t *testing.T) {
	for name, want := range map[string][]string{"unigram": {"▁", "a", "b"}, "bpe": {"Ġ", "a", "b"}} {
		full := load(t, name)
		trimmed, _ := full.Trim(func(id int32) bool { return name == "unigram" && utf8.RuneCountInString(full.Piece(id)) == 1 })
		assert.Equal(t, want, pieces(trimmed, "ab"))
	}
}
