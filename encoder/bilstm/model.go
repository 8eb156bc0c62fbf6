package bilstm

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
	"persner/encoder/vectors"
	"persner/internal/kernel"
)

// Kind is this encoder's name in a model file.
const Kind = "bilstm"

const (
	vectorsPrefix  = "vectors."
	wordTable      = "words" // what training adds to a word's vector; row 0 is for all other words
	characterTable = "characters"
	spellingLayer  = "spelling"

	characterWidth  = 32
	longestSpelling = 24 // characters; a longer word keeps its two ends
)

func contextLayer(i int) string { return fmt.Sprint("context.", i) }

type config struct {
	Dim      int `json:"dim"`
	Hidden   int `json:"hidden"`
	Layers   int `json:"layers"`
	Spelling int `json:"spelling"`
	Tags     int `json:"tags"`
	// Scale brings the vectors' values to a size that suits an LSTM; 0 if there are no vectors.
	Scale float32 `json:"scale"`
	// Words and Characters name the rows of their tables, from row 1.
	Words      []string `json:"words"`
	Characters []string `json:"characters"`
}

type model struct {
	config
	vectors           *vectors.Vectors // may be nil
	weights           encoder.Weights
	words, characters map[string]int32

	dropout, wordDropout float64
}

func newModel(c config, v *vectors.Vectors, weights encoder.Weights) (*model, error) {
	const maxLayers = 16
	if min(c.Dim, c.Hidden, c.Layers) < 1 || c.Spelling < 0 || max(c.Dim, c.Hidden, c.Spelling) > recurrent.MaxWidth || c.Layers > maxLayers {
		return nil, fmt.Errorf("bilstm: want dim and hidden from 1 and spelling from 0, up to %d, and 1 to %d layers", recurrent.MaxWidth, maxLayers)
	}
	if v != nil && v.Dim() != c.Dim || v == nil && c.Words == nil {
		return nil, fmt.Errorf("bilstm: it has no vectors of length %d", c.Dim)
	}
	rowsOf := func(names []string) map[string]int32 {
		rows := make(map[string]int32, len(names))
		for i, name := range names {
			rows[name] = int32(i + 1)
		}
		return rows
	}
	return &model{config: c, vectors: v, weights: weights, words: rowsOf(c.Words), characters: rowsOf(c.Characters)}, nil
}

// Load is the [encoder.Loader] of [Kind].
func Load(stored encoder.Stored, backend encoder.Backend) (encoder.Encoder, error) {
	var (
		c config
		v *vectors.Vectors
	)
	err := json.Unmarshal(stored.Config, &c)
	if err == nil && c.Scale != 0 {
		v, err = vectors.FromWeights(stored.Weights, vectorsPrefix)
	}
	if err != nil {
		return nil, err
	}
	m, err := newModel(c, v, stored.Weights)
	if err != nil {
		return nil, err
	}
	if err := m.weights.Check(c.shapes()); err != nil {
		return nil, err
	}
	return recurrent.Load(m, backend)
}

func (c *config) shapes() encoder.Shapes {
	shapes, width := encoder.Shapes{}, c.Dim+2*c.Spelling
	if c.Words != nil {
		shapes[wordTable+".weight"] = []int{1 + len(c.Words), c.Dim}
	}
	if c.Spelling > 0 {
		shapes[characterTable+".weight"] = []int{1 + len(c.Characters), characterWidth}
		recurrent.BiShapes(shapes, spellingLayer, c.Spelling, characterWidth)
	}
	for i := range c.Layers {
		recurrent.BiShapes(shapes, contextLayer(i), c.Hidden, width)
		width = 2 * c.Hidden
	}
	shapes.Linear(recurrent.Head, c.Tags, width)
	return shapes
}

func (m *model) Weights() encoder.Weights { return m.weights }

func (m *model) Store() (encoder.Stored, error) {
	weights := maps.Clone(m.weights)
	if m.vectors != nil {
		maps.Copy(weights, m.vectors.Weights(vectorsPrefix))
	}
	return encoder.NewStored(Kind, m.config, weights)
}

func (m *model) Pass(g encoder.Graph, sentences [][]string) encoder.Value {
	// A word that recurs is looked up and spelt once.
	var (
		distinct []string
		uses     []int32
	)
	numbers := map[string]int32{}
	for _, words := range sentences {
		for _, word := range words {
			number, seen := numbers[word]
			if !seen {
				number = int32(len(distinct))
				numbers[word], distinct = number, append(distinct, word)
			}
			uses = append(uses, number)
		}
	}
	x := g.DropRows(g.Rows(m.meanings(g, distinct), uses), m.wordDropout, nil)
	if m.Spelling > 0 {
		x = recurrent.Join(g, x, g.Rows(m.spellings(g, distinct), uses))
	}
	lengths := recurrent.Lengths(sentences)
	for i := range m.Layers {
		forward, backward := recurrent.Both(g, g.Dropout(x, m.dropout, nil), lengths, contextLayer(i), m.dropout/2)
		g.Release(x)
		x = recurrent.Join(g, forward, backward)
	}
	return g.Linear(g.Dropout(x, m.dropout, nil), recurrent.Head, encoder.Identity)
}

func (m *model) meanings(g encoder.Graph, words []string) encoder.Value {
	values, rows := make([]float32, len(words)*m.Dim), make([]int32, len(words))
	for i, word := range words {
		if rows[i] = m.words[word]; m.vectors != nil {
			m.vectors.Lookup(values[i*m.Dim:], word)
		}
	}
	kernel.Affine(values, values, m.Scale, 0)
	x := g.Input(values, m.Dim)
	if m.Words == nil {
		return x
	}
	return g.Add(x, g.Embed(wordTable, rows))
}

func (m *model) spellings(g encoder.Graph, words []string) encoder.Value {
	var (
		ids, firsts, lasts []int32
		lengths            []int
	)
	for _, word := range words {
		start := len(ids)
		for character := range strings.SplitSeq(word, "") {
			ids = append(ids, m.characters[character])
		}
		if len(ids) == start {
			ids = append(ids, 0)
		} else if len(ids)-start > longestSpelling {
			ids = slices.Delete(ids, start+longestSpelling/2, len(ids)-longestSpelling/2)
		}
		firsts, lasts, lengths = append(firsts, int32(start)), append(lasts, int32(len(ids)-1)), append(lengths, len(ids)-start)
	}
	forward, backward := recurrent.Both(g, g.Embed(characterTable, ids), lengths, spellingLayer, 0)
	defer g.Release(forward, backward)
	return recurrent.Join(g, g.Rows(forward, lasts), g.Rows(backward, firsts))
}
