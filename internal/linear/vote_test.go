package linear

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
)

func TestVoteGoesToTheMajorityAndThenToTheFirst(t *testing.T) {
	sentences := [][]string{{"a"}}
	features, _, err := Extract(sentences, nil)
	require.NoError(t, err)
	for choices, want := range map[[3]int]int{{1, 2, 2}: 2, {3, 0, 3}: 3, {2, 1, 0}: 2, {0, 0, 0}: 0} {
		var voters []*Encoder
		for i, tag := range choices {
			voters = append(voters, NewEncoder(features, 4))
			voters[i].Weights(0)[tag] = float32(100 - 49*i) // confidence must not count
		}
		vote, err := NewVote(voters...)
		require.NoError(t, err)
		scores, err := vote.Scores(t.Context(), sentences)
		require.NoError(t, err)
		assert.Equal(t, want, slices.Index(scores, slices.Max(scores)), choices)

		for _, store := range []func() (encoder.Stored, error){vote.Store, vote.Quantize} {
			stored, err := store()
			require.NoError(t, err)
			loaded, err := LoadVote(stored, nil)
			require.NoError(t, err)
			again, err := loaded.Scores(t.Context(), sentences)
			require.NoError(t, err)
			assert.Equal(t, scores, again)

			delete(stored.Weights, voterWeight(2))
			_, err = LoadVote(stored, nil)
			require.ErrorContains(t, err, "voter 3")
		}
	}
	_, err = NewVote(NewEncoder(features, 3), NewEncoder(features, 5))
	require.ErrorContains(t, err, "differ")
	_, err = LoadVote(encoder.Stored{Config: []byte(`{"voters": 1000}`)}, nil)
	require.ErrorContains(t, err, "1000 voters")
}
