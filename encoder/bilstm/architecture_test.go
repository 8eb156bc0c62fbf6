package bilstm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/internal/spy"
	"persner/encoder/vectors"
)

func TestVectorsReachWordsThatTrainingNeverSaw(t *testing.T) {
	v, err := vectors.New([]string{"یزد", "قم", "آمد"}, []float32{1, 0, 1, 0, 0, 1})
	require.NoError(t, err)
	for _, tune := range []bool{false, true} {
		backend := new(spy.Backend)
		a := New(backend, v)
		a.Hidden, a.Spelling, a.Tune = 4, 0, tune
		trainer, err := a.Start(t.Context(), encoder.Task{Tags: 1, Sentences: [][]string{{"سارا", "سارا"}}})
		require.NoError(t, err)
		scores, err := trainer.Scores(t.Context(), [][]string{{"یزد"}, {"قم"}, {"آمد"}})
		require.NoError(t, err)
		assert.InDelta(t, scores[0], scores[1], 1e-7)
		assert.NotEqual(t, scores[0], scores[2])
		assert.Equal(t, tune, backend.Sessions[0].Rules[wordTable+".weight"].ByRows)
	}
}
