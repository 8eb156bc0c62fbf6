//go:build libtorch

package persner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
	"persner/dataset"
	"persner/encoder"
	"persner/encoder/bert"
	"persner/encoder/torch"
)

// A cramped back end has room for one sentence at a time.
type cramped struct {
	encoder.TrainingBackend
	encoder.TrainingNetwork
	passes int
}

func (c *cramped) Train(weights encoder.Weights, rule func(string) encoder.Rule) (_ encoder.TrainingNetwork, err error) {
	c.TrainingNetwork, err = c.TrainingBackend.Train(weights, rule)
	return c, err
}

func (*cramped) Room() int { return 1 }

func (c *cramped) Learn(step encoder.Step, pass func(encoder.TrainingGraph) error) error {
	c.passes++
	return c.TrainingNetwork.Learn(step, pass)
}

func stepLosses(t *testing.T, a encoder.Architecture, sentences []dataset.Sentence) (losses []float64) {
	_, err := persner.Train(t.Context(), a, sentences, persner.TrainOptions{Progress: func(p persner.Progress) {
		if p.Stage == "training" {
			losses = append(losses, p.Loss)
		}
	}})
	require.NoError(t, err)
	return losses
}

func TestADividedBatchTeachesAsAWholeOneDoes(t *testing.T) {
	roomy, err := torch.New(torch.Options{Device: "cpu", Float32: true})
	require.NoError(t, err)
	sentences := read(t, "testdata/train.conll")[:20]
	lossesWith := func(backend encoder.TrainingBackend) []float64 {
		a := bert.New(backend)
		a.From, a.Epochs, a.BatchSize, a.Rate, a.Dropout, a.WordDropout = "encoder/bert/testdata/bert", 3, 8, 5e-3, 0, 0
		return stepLosses(t, a, sentences)
	}
	small := &cramped{TrainingBackend: roomy}
	whole, divided := lossesWith(roomy), lossesWith(small)
	require.Len(t, whole, 9)
	assert.Equal(t, 3*len(sentences), small.passes)
	assert.InEpsilonSlice(t, whole, divided, 1e-4)
}

func TestASecondReadingIsNotInTheReportedLoss(t *testing.T) {
	backend, err := torch.New(torch.Options{Device: "cpu", Float32: true})
	require.NoError(t, err)
	var losses []float64
	for _, size := range []float64{0, 0.4} {
		a := bert.New(backend)
		a.From, a.Epochs, a.Adversarial = "encoder/bert/testdata/bert", 1, size
		losses = append(losses, stepLosses(t, a, read(t, "testdata/train.conll")[:8])...)
	}
	require.Len(t, losses, 2)
	assert.InEpsilon(t, losses[0], losses[1], 1e-6)
}
