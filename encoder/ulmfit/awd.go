package ulmfit

// The AWD-LSTM: embeddings and a stack of LSTMs, once for each direction.

import (
	"fmt"
	"math"
	"strings"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
)

// A Size is a language model's shape. The last layer is as wide as the
// embeddings, which are also the weights of the output.
type Size struct {
	Embedding int `json:"embedding"`
	Hidden    int `json:"hidden"`
	Layers    int `json:"layers"`
}

// Dropouts are the AWD-LSTM's five.
type Dropouts struct {
	EmbeddingDropout float64 `json:"embedding_dropout"` // of whole pieces, wherever they occur in a step
	InputDropout     float64 `json:"input_dropout"`     // this and the next two keep one mask along a sequence
	HiddenDropout    float64 `json:"hidden_dropout"`
	OutputDropout    float64 `json:"output_dropout"`
	DropConnect      float64 `json:"drop_connect"` // of the hidden-to-hidden weights
}

// dropouts returns ULMFiT's rates, times strength.
func dropouts(strength float64) Dropouts {
	return Dropouts{0.05 * strength, 0.4 * strength, 0.3 * strength, 0.4 * strength, 0.5 * strength}
}

func (d Dropouts) check() error {
	return recurrent.CheckDropouts(d.EmbeddingDropout, d.InputDropout, d.HiddenDropout, d.OutputDropout, d.DropConnect)
}

// A direction is the name of one of the two stacks.
type direction string

const (
	forward  direction = "forward"
	backward direction = "backward"
)

var directions = [2]direction{forward, backward}

func (d direction) table() string      { return string(d) + ".embedding" }
func (d direction) layer(i int) string { return fmt.Sprintf("%s.lstm.%d", d, i) }

func (s Size) check() error {
	const maxLayers = 16
	if min(s.Embedding, s.Hidden, s.Layers) < 1 || max(s.Embedding, s.Hidden) > recurrent.MaxWidth || s.Layers > maxLayers {
		return fmt.Errorf("want embedding and hidden from 1 to %d, and 1 to %d layers; got %d, %d and %d",
			recurrent.MaxWidth, maxLayers, s.Embedding, s.Hidden, s.Layers)
	}
	return nil
}

// width returns that of a layer's output. Layer -1 is the embeddings.
func (s Size) width(layer int) int {
	if layer < 0 || layer == s.Layers-1 {
		return s.Embedding
	}
	return s.Hidden
}

func (s Size) shapes(pieces int) encoder.Shapes {
	shapes := encoder.Shapes{}
	for _, d := range directions {
		shapes.Linear(d.table(), pieces, s.Embedding)
		for i := range s.Layers {
			shapes.LSTM(d.layer(i), s.width(i), s.width(i-1))
		}
	}
	return shapes
}

// A reading is sequences of pieces for one stack.
type reading struct {
	direction
	ids     []int32
	lengths []int
	reverse bool        // read each sequence from its end
	states  [][]float32 // each layer's carried state; nil to start afresh
}

// read returns the embeddings and then each layer's output, all before dropout.
func (s Size) read(g encoder.Graph, r reading, d Dropouts) []encoder.Value {
	groups := recurrent.Groups(r.lengths)
	levels := []encoder.Value{g.DropRows(g.Embed(r.table(), r.ids), d.EmbeddingDropout, r.ids)}
	for i := range s.Layers {
		layer, rate := encoder.LSTM{Name: r.layer(i), Reverse: r.reverse, DropConnect: d.DropConnect}, d.HiddenDropout
		if i == 0 {
			rate = d.InputDropout
		}
		if r.states != nil {
			layer.State = r.states[i]
		}
		levels = append(levels, g.LSTM(g.Dropout(levels[i], rate, groups), r.lengths, layer))
	}
	return levels
}

// depth returns how many layers lie above the one that a tensor belongs to.
// The embeddings count with the first layer.
func (s Size) depth(tensor string) int {
	layer := 0
	_, rest, _ := strings.Cut(tensor, ".")
	_, _ = fmt.Sscanf(rest, "lstm.%d.", &layer)
	return s.Layers - 1 - layer
}

func (s Size) rate(tensor string, layerDecay float64) float64 {
	return math.Pow(layerDecay, float64(s.depth(tensor)))
}
