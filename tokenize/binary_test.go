package tokenize_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/tokenize"
)

func marshal(tb testing.TB, subwords *tokenize.Subwords) []byte {
	tb.Helper()
	data, err := subwords.MarshalBinary()
	require.NoError(tb, err)
	return data
}

func unmarshal(tb testing.TB, data []byte) *tokenize.Subwords {
	tb.Helper()
	subwords, err := tokenize.UnmarshalSubwords(data)
	require.NoError(tb, err)
	return subwords
}

// Model files hold this format for ever, so the stored files are never rewritten.
func TestFormat1StillReadsAndWrites(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, name string, loaded *tokenize.Subwords) {
		stored, err := os.ReadFile(filepath.Join(fixtures, name, "format1.bin"))
		require.NoError(t, err)
		assert.Equal(t, stored, marshal(t, loaded))
		subwords := unmarshal(t, stored)
		clear(stored)
		assertStoredIDs(t, name, subwords)
	})
}

func TestCutOrLengthenedDataIsRefused(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, _ string, subwords *tokenize.Subwords) {
		data := marshal(t, subwords)
		for size := range data {
			_, err := tokenize.UnmarshalSubwords(data[:size])
			require.Error(t, err, size)
		}
		_, err := tokenize.UnmarshalSubwords(append(data, 0))
		require.ErrorContains(t, err, "damaged")
	})
}

func TestNewerFormatIsRefused(t *testing.T) {
	_, err := tokenize.UnmarshalSubwords([]byte("SUBW\x02"))
	require.ErrorIs(t, err, errors.ErrUnsupported)
	require.ErrorContains(t, err, "newer")
}

// exerciseAll uses a tokenizer from damaged input in every way, if it loaded.
func exerciseAll(t *testing.T, subwords *tokenize.Subwords, err error) {
	t.Helper()
	if err != nil {
		return
	}
	trimmed, _ := subwords.Trim(func(id int32) bool { return id%2 == 0 })
	for _, s := range []*tokenize.Subwords{subwords, unmarshal(t, marshal(t, trimmed))} {
		exercise(t, s, "Tehran's  covid<ENT> کتاب\u200cها ﷲ e\u0301ا\u0653\x1b 𓀀")
	}
}

func TestAlteredDataIsSafe(t *testing.T) {
	eachTinyCheckpoint(t, func(t *testing.T, _ string, subwords *tokenize.Subwords) {
		data := marshal(t, subwords)
		for i := 0; i < len(data); i += 1 + i/30 { // densest in the header
			altered := bytes.Clone(data)
			altered[i] ^= 1 << (i % 8)
			loaded, err := tokenize.UnmarshalSubwords(altered)
			exerciseAll(t, loaded, err)
		}
	})
}

func FuzzUnmarshalSubwords(f *testing.F) {
	for _, name := range tinyCheckpoints {
		small, _ := load(f, name).Trim(func(id int32) bool { return id < 20 })
		f.Add(marshal(f, small))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		subwords, err := tokenize.UnmarshalSubwords(data)
		exerciseAll(t, subwords, err)
	})
}
