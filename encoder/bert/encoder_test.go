package bert

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/cpu"
)

func TestWindowsScoreEachWordOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		size := minWindow + rng.IntN(60)
		s, longest := sentence{starts: []int{0}}, 1+rng.IntN((size-2)/2)
		for range rng.IntN(150) {
			s.ids = append(s.ids, make([]int32, 1+rng.IntN(longest))...)
			s.starts = append(s.starts, len(s.ids))
		}
		next, count := 0, 0
		for w := range s.windows(size) {
			require.Equal(t, next, w.first)
			require.True(t, w.start <= w.first && w.first < w.last && w.last <= w.end, "%+v", w)
			require.LessOrEqual(t, s.starts[w.end]-s.starts[w.start], size-2)
			next, count = w.last, count+1
		}
		require.Len(t, s.starts, next+1)
		if len(s.ids) <= size-2 {
			require.LessOrEqual(t, count, 1)
		}
	}
}

func TestEveryWordIsScoredWhateverItsNeighbours(t *testing.T) {
	m := open(t, "testdata/bert")
	stored, err := m.Quantize()
	require.NoError(t, err)
	quantized, err := Load(stored, cpu.Backend{})
	require.NoError(t, err)
	exact, err := m.on(cpu.Backend{})
	require.NoError(t, err)
	sentences := [][]string{
		{"\u200c", "", "ایران"}, {}, slices.Repeat([]string{"خلیج", "فارس"}, 700), {strings.Repeat("a-", 500), "سارا"}, {"سارا"},
	}
	var results [][]float32
	for _, enc := range []encoder.Encoder{exact, quantized} {
		together, err := enc.Scores(t.Context(), sentences)
		require.NoError(t, err)
		require.Len(t, together, encoder.CountWords(sentences)*m.Outputs)
		var apart []float32
		for i := range sentences {
			scores, err := enc.Scores(t.Context(), sentences[i:i+1])
			require.NoError(t, err)
			apart = append(apart, scores...)
		}
		assert.Equal(t, together, apart)
		results = append(results, together)
	}
	assert.InDeltaSlice(t, results[0], results[1], 0.3)
	assert.NotEqual(t, results[0], results[1])
}

func TestOtherCheckpointsAreRefusedByName(t *testing.T) {
	for config, name := range map[string]string{
		`{"model_type": "deberta-v2"}`:                                  "deberta-v2",
		`{"hidden_act": "relu"}`:                                        "relu",
		`{"position_embedding_type": "relative_key"}`:                   "relative_key",
		`{"architectures": ["BertForMaskedLM"], "id2label": {"0":"O"}}`: "BertForMaskedLM",
	} {
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "config.json"), []byte(config), 0o600))
		_, _, err := LoadTagger(t.Context(), folder, cpu.Backend{}, nil)
		require.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, name)
	}
}

func TestForeignLabelsBecomeIOB2(t *testing.T) {
	c := foreignConfig{Labels: map[int]string{0: "B_PER", 1: "o", 2: "S-per", 3: "E-PER", 4: "LOC"}}
	tags, sources, err := c.tagSet()
	require.NoError(t, err)
	assert.Equal(t, []string{"O", "B-PER", "I-PER", "B-LOC", "I-LOC"}, tags.Tags())
	assert.Equal(t, [][]int{{1}, {0, 2}, {3}, nil, {4}}, sources)
}

func TestTrainingWithoutLibtorchSaysWhatToRun(t *testing.T) {
	_, err := New(nil).Start(t.Context(), encoder.Task{})
	assert.ErrorContains(t, err, "make build")
}

func TestBothEndsAddsTheLastPiece(t *testing.T) {
	m := open(t, "testdata/bert")
	hidden := func(words ...string) (rows [][]float32) {
		network, err := cpu.Backend{}.Load(m.weights)
		require.NoError(t, err)
		require.NoError(t, network.Run(func(g encoder.Graph) error {
			rows = slices.Collect(slices.Chunk(g.Read(nil, m.hidden(g, packOf(m, [][]string{words}), 0)), m.Width))
			return nil
		}))
		return rows
	}
	pieces := hidden("(", ",", ")", "!")
	m.BothEnds = true
	words := hidden("(,)", "!")
	for i := range m.Width {
		assert.InDelta(t, pieces[0][i]+pieces[2][i], words[0][i], 1e-5)
		assert.InDelta(t, 2*pieces[3][i], words[1][i], 1e-5)
	}
}
