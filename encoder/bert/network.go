package bert

import (
	"fmt"

	"persner/encoder"
)

// A config is the network's shape, as a model file stores it.
type config struct {
	Layers    int     `json:"layers"`
	Width     int     `json:"width"`
	Heads     int     `json:"heads"`
	Inner     int     `json:"inner"`
	Positions int     `json:"positions"`
	Epsilon   float64 `json:"epsilon"`
	Window    int     `json:"window"`              // the most pieces read at once
	BothEnds  bool    `json:"both_ends,omitempty"` // a word is its first piece plus its last
	Outputs   int     `json:"outputs"`             // of the head
	// Tags lists, for another project's head, the outputs whose highest is each tag's score.
	Tags [][]int `json:"tags,omitempty"`
}

const (
	pieceTable    = "embedding.pieces"
	positionTable = "embedding.positions" // with the first token type's embedding added in
	embeddingNorm = "embedding.norm"
	head          = "head"

	minWindow = 8
	maxLayers = 256
)

// A block names the layers of one transformer block.
type block struct{ qkv, mix, mixNorm, expand, contract, norm string }

func blockAt(i int) block {
	prefix := fmt.Sprintf("block.%d.", i)
	return block{prefix + "qkv", prefix + "mix", prefix + "mix_norm", prefix + "expand", prefix + "contract", prefix + "norm"}
}

func (c *config) validate() error {
	if c.Layers < 1 || c.Layers > maxLayers || c.Heads < 1 || c.Width < 1 || c.Width%c.Heads != 0 || !(c.Epsilon >= 0) {
		return fmt.Errorf("no transformer has %d layers of width %d with %d heads", c.Layers, c.Width, c.Heads)
	}
	if c.Window < minWindow || c.Window > c.Positions {
		return fmt.Errorf("the window is %d pieces, want %d to %d", c.Window, minWindow, c.Positions)
	}
	for _, outputs := range c.Tags {
		for _, output := range outputs {
			if output < 0 || output >= c.Outputs {
				return fmt.Errorf("a tag is read from output %d of %d", output, c.Outputs)
			}
		}
	}
	return nil
}

func (c *config) shapes(pieces int) encoder.Shapes {
	shapes := encoder.Shapes{pieceTable + ".weight": {pieces, c.Width}, positionTable + ".weight": {c.Positions, c.Width}}
	norm := func(layer string) { shapes[layer+".weight"], shapes[layer+".bias"] = []int{c.Width}, []int{c.Width} }
	norm(embeddingNorm)
	for i := range c.Layers {
		b := blockAt(i)
		shapes.Linear(b.qkv, 3*c.Width, c.Width)
		shapes.Linear(b.mix, c.Width, c.Width)
		norm(b.mixNorm)
		shapes.Linear(b.expand, c.Inner, c.Width)
		shapes.Linear(b.contract, c.Width, c.Inner)
		norm(b.norm)
	}
	shapes.Linear(head, c.Outputs, c.Width)
	return shapes
}

// hidden returns the last layer's state for each of the pack's words.
func (c *config) hidden(g encoder.Graph, p *pack, dropout float64) encoder.Value {
	pieces, positions := g.Embed(pieceTable, p.ids), g.Embed(positionTable, p.positions)
	x := g.Dropout(g.AddNorm(pieces, positions, embeddingNorm, c.Epsilon), dropout, nil)
	g.Release(pieces, positions)
	for i := range c.Layers {
		b := blockAt(i)
		qkv := g.Linear(x, b.qkv, encoder.Identity)
		context := g.Attention(qkv, p.lengths, c.Heads, dropout)
		g.Release(qkv)
		if i == c.Layers-1 {
			// Nothing attends to the other pieces any more.
			x, context = g.Rows(x, p.read), g.Rows(context, p.read)
		}
		mixed := g.Dropout(g.Linear(context, b.mix, encoder.Identity), dropout, nil)
		attended := g.AddNorm(mixed, x, b.mixNorm, c.Epsilon)
		g.Release(context, mixed, x)
		inner := g.Linear(attended, b.expand, encoder.GELU)
		fed := g.Dropout(g.Linear(inner, b.contract, encoder.Identity), dropout, nil)
		x = g.AddNorm(fed, attended, b.norm, c.Epsilon)
		g.Release(inner, fed, attended)
	}
	if c.BothEnds {
		return g.Add(g.Rows(x, p.firsts), g.Rows(x, p.lasts))
	}
	return x
}

func (c *config) scores(g encoder.Graph, p *pack, dropout float64) encoder.Value {
	return g.Linear(g.Dropout(c.hidden(g, p, dropout), dropout, nil), head, encoder.Identity)
}

// activations estimates how many values hidden keeps for the backward pass.
func (c *config) activations(p *pack) (n int) {
	for _, pieces := range p.lengths {
		n += c.Layers * pieces * (8*c.Width + 2*c.Inner + 2*c.Heads*pieces)
	}
	return n
}
