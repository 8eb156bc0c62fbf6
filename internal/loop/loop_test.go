package loop

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
)

// climbing is a job whose one weight always has the given gradient.
func climbing(gradient float32) (Job, *encoder.Parameter) {
	parameters := new(encoder.Parameters)
	weight := parameters.Add("weight", encoder.Zeros(1), encoder.Rule{Rate: 1})
	return Job{
		Settings: encoder.Settings{Epochs: 4, Warmup: 0.25},
		Parts:    []Part{{"only", parameters, 0.1}},
		Batches:  func(int) [][]int { return make([][]int, 5) },
		Learn: func(encoder.Step) (float64, error) {
			weight.Gradient()[0] = gradient
			return 1, nil
		},
		Progress: func(encoder.Progress) {},
	}, weight
}

func TestRatesRiseAndThenFall(t *testing.T) {
	// With a constant gradient, AdamW moves by exactly the rate.
	job, weight := climbing(-3)
	var moves []float64
	last := float32(0)
	job.Progress = func(p encoder.Progress) {
		if p.Message == "" {
			moves, last = append(moves, float64(weight.Values[0]-last)), weight.Values[0]
		}
	}
	_, err := Train(t.Context(), job)
	require.NoError(t, err)
	require.Len(t, moves, 20)
	assert.InDeltaSlice(t, []float64{0.02, 0.1, 0.1, 0.1 / 15}, []float64{moves[0], moves[4], moves[5], moves[19]}, 1e-5)
}

func TestClipBoundsTheGradient(t *testing.T) {
	job, weight := climbing(-300)
	job.Clip = 2
	_, err := Train(t.Context(), job)
	require.NoError(t, err)
	assert.InDelta(t, -2*(1-math.Pow(0.9, 20)), weight.Mean[0], 1e-4)
}

func TestTheBestEpochSurvivesAResume(t *testing.T) {
	output := filepath.Join(t.TempDir(), "model")
	var afterEpochs []float32
	start := func(ctx context.Context, atEpoch func()) (*encoder.Parameter, error) {
		job, weight := climbing(-1)
		job.Checkpoints = Checkpoints{output, "identity", time.Nanosecond}
		job.Validate = func() (float64, string, error) {
			afterEpochs = append(afterEpochs, weight.Values[0])
			atEpoch()
			return []float64{1, 3, 2, 2.5}[len(afterEpochs)-1], "", nil
		}
		_, err := Train(ctx, job)
		return weight, err
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := start(ctx, func() {
		if len(afterEpochs) == 3 {
			cancel()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	weight, err := start(t.Context(), func() {})
	require.NoError(t, err)
	require.Len(t, afterEpochs, 4)
	assert.InDelta(t, afterEpochs[1], weight.Values[0], 0)
}

func TestAnInfiniteGradientNeverReachesTheWeights(t *testing.T) {
	job, weight := climbing(float32(math.Inf(1)))
	run, err := Train(t.Context(), job)
	require.ErrorIs(t, err, ErrDiverged)
	assert.False(t, run.HasGoodEpoch())
	assert.Zero(t, weight.Values[0])
}

func TestEachEpochHasEverySentenceOnce(t *testing.T) {
	sentences, all := make([][]string, 103), make([]int, 103)
	for i := range sentences {
		sentences[i], all[i] = make([]string, i%17), i
	}
	for _, grouped := range []bool{false, true} {
		batches := Shuffled(sentences, encoder.Settings{BatchSize: 8, GroupByLength: grouped}, 1)
		assert.ElementsMatch(t, all, slices.Concat(batches(0)...))
		assert.Equal(t, batches(1), Shuffled(sentences, encoder.Settings{BatchSize: 8, GroupByLength: grouped}, 1)(1))
		assert.NotEqual(t, batches(0), batches(1))
	}
}

type derived struct{ weights encoder.Weights }

func (d derived) Origin() encoder.Weights { return d.weights }

func TestIdentityTakesInTheFirstWeights(t *testing.T) {
	seen := map[string]bool{}
	for _, weights := range []encoder.Weights{nil, {"a": encoder.Zeros(1)}, {"a": {Shape: []int{1}, Floats: []float32{1}}}} {
		identity, err := Identity(derived{weights})
		require.NoError(t, err)
		seen[identity] = true
	}
	assert.Len(t, seen, 3)
}
