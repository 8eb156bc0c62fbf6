package ulmfit

import (
	"encoding/json"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
)

// Kind is this encoder's name in a model file.
const Kind = "ulmfit"

const joinLayer = "join"

// A tagger takes, for each word, every level of both stacks once it has read the
// word: the forward one at its last piece and the backward one at its first.
type tagger struct {
	taggerConfig
	language *LanguageModel // its weights include the layers above it
	dropouts Dropouts
}

type taggerConfig struct {
	Size
	Join int `json:"join"`
	Tags int `json:"tags"`
}

// Load is the [encoder.Loader] of [Kind].
func Load(stored encoder.Stored, backend encoder.Backend) (encoder.Encoder, error) {
	t := new(tagger)
	err := json.Unmarshal(stored.Config, &t.taggerConfig)
	if err != nil {
		return nil, err
	}
	if t.language, err = restore(t.Size, stored.Weights); err != nil {
		return nil, err
	}
	if err := stored.Weights.Check(t.topShapes()); err != nil {
		return nil, err
	}
	return recurrent.Load(t, backend)
}

func (c *taggerConfig) topShapes() encoder.Shapes {
	shapes, width := encoder.Shapes{}, 0
	for level := -1; level < c.Layers; level++ {
		width += 2 * c.width(level)
	}
	if c.Join != 0 {
		recurrent.BiShapes(shapes, joinLayer, c.Join, width)
		width = 2 * c.Join
	}
	shapes.Linear(recurrent.Head, c.Tags, width)
	return shapes
}

func (t *tagger) Weights() encoder.Weights { return t.language.weights }

func (t *tagger) Store() (encoder.Stored, error) {
	weights, err := t.language.stored()
	if err != nil {
		return encoder.Stored{}, err
	}
	return encoder.NewStored(Kind, t.taggerConfig, weights)
}

func (t *tagger) Pass(g encoder.Graph, sentences [][]string) encoder.Value {
	var (
		ids, firsts, lasts []int32
		pieces             []int
	)
	for _, words := range sentences {
		start := len(ids)
		ids = append(ids, t.language.subwords.End())
		for _, word := range words {
			firsts = append(firsts, int32(len(ids)))
			ids = t.language.appendPieces(ids, word)
			lasts = append(lasts, int32(len(ids)-1))
		}
		ids = append(ids, t.language.subwords.End())
		pieces = append(pieces, len(ids)-start)
	}
	var parts []encoder.Value
	for i, rows := range [][]int32{lasts, firsts} {
		d := directions[i]
		for _, level := range t.read(g, reading{direction: d, ids: ids, lengths: pieces, reverse: d == backward}, t.dropouts) {
			parts = append(parts, g.Rows(level, rows))
			g.Release(level)
		}
	}
	x := g.Dropout(recurrent.Join(g, parts...), t.dropouts.OutputDropout, nil)
	if t.Join != 0 {
		left, right := recurrent.Both(g, x, recurrent.Lengths(sentences), joinLayer, t.dropouts.DropConnect)
		x = g.Dropout(recurrent.Join(g, left, right), t.dropouts.OutputDropout, nil)
	}
	return g.Linear(x, recurrent.Head, encoder.Identity)
}
