//go:build libtorch

package bert

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/torch"
)

// adversary takes one step on three sentences, and returns the scores of each reading.
func adversary(t *testing.T, size float64, gradient func(scores []float32) []float32) (tr *trainer, readings [][]float32) {
	backend, err := torch.New(torch.Options{Float32: true})
	require.NoError(t, err)
	a := New(backend)
	a.From, a.Dropout, a.WordDropout, a.Adversarial = "testdata/bert", 0, 0, size
	tr = begin(t, a, references(t)["testdata/bert"].Sentences)
	require.NoError(t, tr.Learn(encoder.Step{Batch: []int{0, 1, 2}}, func(scores []float32) ([]float32, error) {
		readings = append(readings, slices.Clone(scores))
		return gradient(scores), nil
	}))
	return tr, readings
}

func TestTheNudgeRaisesTheLossAndIsAsLongAsAsked(t *testing.T) {
	_, plain := adversary(t, 0, slices.Clone) // the loss is half the scores' squared length
	tr, readings := adversary(t, 0.05, slices.Clone)
	require.Len(t, plain, 1)
	require.Len(t, readings, 2)
	assert.Equal(t, plain[0], readings[0])
	assert.Greater(t, length(readings[1]), length(readings[0]))

	ids, nudge, table := tr.pack.ids, tr.nudge, tr.weights[pieceTable+".weight"].Floats
	for _, pieces := range tr.pack.lengths {
		sum := 0.0
		for _, id := range ids[:pieces] {
			sum += length(table[int(id)*tr.Width:][:tr.Width])
		}
		assert.InEpsilon(t, 0.05*sum/float64(pieces), length(nudge[:pieces*tr.Width]), 1e-4)
		ids, nudge = ids[pieces:], nudge[pieces*tr.Width:]
	}
}

func TestAFlatLossGivesNoNudge(t *testing.T) {
	_, readings := adversary(t, 0.4, func(scores []float32) []float32 { return make([]float32, len(scores)) })
	assert.Equal(t, readings[0], readings[1])
}
