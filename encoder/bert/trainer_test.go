//go:build libtorch

package bert

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/torch"
)

func TestStepsEqualPyTorch(t *testing.T) {
	want := references(t)["testdata/bert"]
	for options, tolerance := range map[torch.Options]float64{{Float32: true}: 1e-3, {}: 0.15} {
		backend, err := torch.New(options)
		require.NoError(t, err)
		m, a := open(t, "testdata/bert"), Paper(backend)
		network, err := backend.Train(m.weights, func(name string) encoder.Rule { return a.rule(name, m) })
		require.NoError(t, err)
		tr := &trainer{transformer: transformer{m, network}, TrainingNetwork: network, runner: backend.Runner(), sentences: want.Sentences}
		for _, norm := range want.GradientNorms {
			require.NoError(t, tr.Learn(encoder.Step{Batch: []int{0, 1, 2}}, func(scores []float32) ([]float32, error) { return scores, nil }))
			squares, err := tr.GradientSquares()
			require.NoError(t, err)
			assert.InEpsilon(t, norm, math.Sqrt(squares), tolerance/3)
			require.NoError(t, tr.Update(encoder.Update{Rate: 1e-3, Scale: 1}))
		}
		finished, err := tr.Finish()
		require.NoError(t, err)
		require.NoError(t, tr.Close())
		got, err := finished.Scores(t.Context(), want.Sentences)
		require.NoError(t, err)
		assert.InDeltaSlice(t, want.TrainedLogits, got, tolerance)
	}
}

// begin starts training with three tags, until the test ends.
func begin(t *testing.T, a *Architecture, sentences [][]string) *trainer {
	started, err := a.Start(t.Context(), encoder.Task{Tags: 3, Sentences: sentences, Progress: func(encoder.Progress) {}})
	require.NoError(t, err)
	tr := started.(*trainer)
	t.Cleanup(func() { assert.NoError(t, tr.Close()) })
	return tr
}

type cramped struct {
	encoder.TrainingNetwork
	room int
}

func (c cramped) Room() int { return c.room }

func TestABatchIsDividedToFitTheRoom(t *testing.T) {
	short, long := []string{"a"}, slices.Repeat([]string{"a"}, 20)
	tr := &trainer{transformer: transformer{model: open(t, "testdata/bert")}, sentences: [][]string{short, long}}
	tr.add(short)
	tr.TrainingNetwork = cramped{room: 2 * tr.activations(&tr.pack)}
	assert.Equal(t, [][]int{{0, 0}}, tr.Divide([]int{0, 0}))
	assert.Equal(t, [][]int{{1}, {0, 0}, {0}, {1}, {0}}, tr.Divide([]int{1, 0, 0, 0, 1, 0}))
}

// watched records the scores that each pass takes a gradient of.
type watched struct {
	cramped
	passes [][]float32
}

func (w *watched) Learn(step encoder.Step, pass func(encoder.TrainingGraph) error) error {
	return w.cramped.Learn(step, func(g encoder.TrainingGraph) error { return pass(watchedGraph{g, w}) })
}

type watchedGraph struct {
	encoder.TrainingGraph
	network *watched
}

func (g watchedGraph) Gradient(x encoder.Value, gradient []float32) {
	g.network.passes = append(g.network.passes, g.Read(nil, x))
	g.TrainingGraph.Gradient(x, gradient)
}

func TestASentenceTooLongForTheRoomIsLearntByWindow(t *testing.T) {
	backend, err := torch.New(torch.Options{Float32: true})
	require.NoError(t, err)
	long := slices.Repeat(references(t)["testdata/bert"].Sentences[0], 8)
	learn := func(room int, dropout float64) (scores []float32, passes [][]float32, squares float64) {
		a := New(backend)
		a.From, a.Window, a.Dropout = "testdata/bert", 16, dropout
		tr := begin(t, a, [][]string{long})
		network := &watched{cramped: cramped{tr.TrainingNetwork, room}}
		tr.TrainingNetwork = network
		require.NoError(t, tr.Learn(encoder.Step{Batch: []int{0}}, func(s []float32) ([]float32, error) {
			scores = s
			return s, nil
		}))
		squares, err := tr.GradientSquares()
		require.NoError(t, err)
		return scores, network.passes, squares
	}
	wantScores, whole, wantSquares := learn(math.MaxInt, 0)
	scores, windows, squares := learn(1, 0)
	assert.Len(t, whole, 1)
	assert.Greater(t, len(windows), 2)
	assert.InDeltaSlice(t, wantScores, scores, 1e-5)
	assert.InEpsilon(t, wantSquares, squares, 1e-4)

	scores, windows, _ = learn(1, 0.3)
	assert.Equal(t, scores, slices.Concat(windows...), "the gradient is of the scores that the loss saw")
}

func TestStudentKeepsLayersAndPieces(t *testing.T) {
	backend, err := torch.New(torch.Options{Float32: true})
	require.NoError(t, err)
	sentences := references(t)["testdata/bert"].Sentences
	start := func(vocabulary int) *trainer {
		a := Student(backend)
		a.From, a.Layers, a.Vocabulary = "testdata/xlm-roberta", 1, vocabulary
		return begin(t, a, sentences)
	}
	whole, trimmed := start(0), start(1000)
	assert.Equal(t, 1, trimmed.Layers)
	assert.NotContains(t, trimmed.weights, blockAt(1).qkv+".weight")
	assert.Less(t, trimmed.subwords.Len(), whole.subwords.Len())

	want, err := whole.Scores(t.Context(), sentences)
	require.NoError(t, err)
	got, err := trimmed.Scores(t.Context(), sentences)
	require.NoError(t, err)
	assert.Equal(t, want, got, "text that it was trimmed for splits as before")
	for id := range int32(whole.subwords.Len()) {
		if piece := []rune(whole.subwords.Piece(id)); len(piece) == 1 && piece[0] >= 'ا' && piece[0] <= 'ی' {
			assert.NotContains(t, trimmed.subwords.AppendPieces(nil, string(piece)), trimmed.subwords.Unknown(), "letters stay, so that new words split")
		}
	}
}
