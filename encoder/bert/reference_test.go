package bert

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/cpu"
	"persner/encoder/torch"
)

// A reference is what transformers computed; see bench/bert_fixture.py.
type reference struct {
	Sentences     [][]string
	Hidden        []float32 // the first 32 columns
	Logits        []float32
	Tags          []string
	GradientNorms []float64 `json:"gradient_norms"`
	TrainedLogits []float32 `json:"trained_logits"`
}

func references(t *testing.T) (all map[string]reference) {
	data, err := os.ReadFile("testdata/expected.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &all))
	return all
}

// backends returns those of this build, in float32.
func backends() map[string]encoder.Backend {
	all := map[string]encoder.Backend{"cpu": cpu.Backend{}}
	if backend, err := torch.New(torch.Options{Float32: true}); err == nil {
		all["torch"] = backend
	}
	return all
}

// open skips a published checkpoint that is not in the cache already.
func open(t *testing.T, name string) model {
	t.Setenv("HF_HUB_OFFLINE", "1")
	var m model
	s, err := openSource(t.Context(), name, func(encoder.Progress) {})
	if err == nil {
		m, err = s.model(t.Context())
	}
	if err != nil && !strings.HasPrefix(name, "testdata") && strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
		t.Skipf("%s is not in the Hugging Face cache", name)
	}
	require.NoError(t, err)
	return m
}

func packOf(m model, sentences [][]string) *pack {
	var (
		p pack
		s sentence
	)
	for _, words := range sentences {
		s.cut(&m, words)
		for w := range s.windows(m.Window) {
			p.add(&m, &s, w)
		}
	}
	return &p
}

func TestHiddenStatesEqualTransformers(t *testing.T) {
	for name, want := range references(t) {
		t.Run(name, func(t *testing.T) {
			m := open(t, name)
			for backendName, backend := range backends() {
				network, err := backend.Load(m.weights)
				require.NoError(t, err)
				var got []float32
				require.NoError(t, network.Run(func(g encoder.Graph) error {
					for row := range slices.Chunk(g.Read(nil, m.hidden(g, packOf(m, want.Sentences), 0.5)), m.Width) {
						got = append(got, row[:32]...)
					}
					return nil
				}))
				assert.InDeltaSlice(t, want.Hidden, got, 1e-4, backendName)
			}
		})
	}
}

func TestTaggersEqualTransformers(t *testing.T) {
	for name, want := range references(t) {
		if want.Logits == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			open(t, name)
			tagger, tags, err := LoadTagger(t.Context(), name, cpu.Backend{}, nil)
			require.NoError(t, err)
			scores, err := tagger.Scores(t.Context(), want.Sentences)
			require.NoError(t, err)
			assert.InDeltaSlice(t, want.Logits, scores, 1e-4)
			var best []string
			for word := range slices.Chunk(scores, tags.Len()) {
				best = append(best, tags.Tags()[slices.Index(word, slices.Max(word))])
			}
			assert.Equal(t, want.Tags, best)
		})
	}
}
