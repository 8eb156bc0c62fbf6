package tokenize_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/tokenize"
)

func spelt(s *tokenize.Subwords, word string) (pieces []string) {
	for _, id := range s.AppendPieces(nil, word) {
		pieces = append(pieces, s.Piece(id))
	}
	return pieces
}

func TestLearntPiecesJoinWhatIsCommon(t *testing.T) {
	counts := map[string]int{"Low": 50, "lower": 1, "newer": 1, "wider": 1, "er": 1, "nid": 1, "we,": 2, "z": 1}
	s, err := tokenize.LearnSubwords(counts, 100)
	require.NoError(t, err)
	assert.Equal(t, []string{"low", "##er"}, spelt(s, "LOWER"))
	assert.Equal(t, []string{"we", "##d", ","}, spelt(s, "wed,"))
	assert.Equal(t, []string{"[UNK]"}, spelt(s, "z"))

	small, err := tokenize.LearnSubwords(counts, 9)
	require.NoError(t, err)
	assert.Equal(t, 9, small.Len())

	wider, err := s.Extend(map[string]int{"zoo": 2, "low": 5})
	require.NoError(t, err)
	assert.Equal(t, s.Len()+1, wider.Len())
	assert.Equal(t, s.AppendPieces(nil, "lower"), wider.AppendPieces(nil, "lower"))
	data, err := wider.MarshalBinary()
	require.NoError(t, err)
	again, err := tokenize.UnmarshalSubwords(data)
	require.NoError(t, err)
	assert.Equal(t, []string{"zoo"}, spelt(again, "zoo"))
}
