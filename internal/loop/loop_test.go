package loop

import (
	"context"
	"math"
	"os"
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
	weight := parameters.Add("weight", encoder.Zeros(1), encoder.Rule{})
	return Job{
		Epochs: 4, Warmup: 0.25,
		Parts:   []Part{{"only", parameters, 0.1}},
		Batches: func(int) [][]int { return make([][]int, 5) },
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
		job.Checkpoints = Checkpoints{Output: output, Identity: "identity", Interval: time.Nanosecond}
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

func TestEpochsAreExactOnlyWhenSet(t *testing.T) {
	for epochs, settings := range map[int]encoder.Settings{
		2:  {Epochs: 2, UsualEpochs: 3, MinSteps: 100},
		3:  {UsualEpochs: 3},
		20: {UsualEpochs: 3, MinSteps: 100},
		30: {UsualEpochs: 3, MinSteps: 1000},
	} {
		job, _ := climbing(1)
		job.Settings = settings
		run, err := Train(t.Context(), job)
		require.NoError(t, err)
		assert.Equal(t, 5*epochs, run.Step)
	}
}

func TestAScoreThatIsNoNumberIsDivergence(t *testing.T) {
	job, _ := climbing(1)
	job.Validate = func() (float64, string, error) { return math.Inf(-1), "", nil }
	_, err := Train(t.Context(), job)
	assert.ErrorIs(t, err, ErrDiverged)
}

func TestAKnownStartResumesWhateverTheFirstWeights(t *testing.T) {
	for _, known := range []bool{false, true} {
		output, steps := filepath.Join(t.TempDir(), "model"), 0
		for first := range 2 {
			job, weight := climbing(1)
			weight.Values[0] = float32(first)
			job.Checkpoints = Checkpoints{Output: output, StartIsKnown: known, Interval: time.Nanosecond}
			job.Progress = func(p encoder.Progress) { steps += int(min(p.Done, 1)) }
			_, err := Train(t.Context(), job)
			require.NoError(t, err)
		}
		assert.Equal(t, map[bool]int{false: 40, true: 20}[known], steps)
	}
}

func TestAStreamGetsNoCheckpoint(t *testing.T) {
	job, _ := climbing(1)
	job.Checkpoints = Checkpoints{Output: os.DevNull}
	run, err := Train(t.Context(), job)
	require.NoError(t, err)
	assert.Empty(t, run.file)
}
