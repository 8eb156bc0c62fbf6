package bert

import (
	"math"
	"slices"

	"persner/encoder"
	"persner/internal/kernel"
)

// learnAdversarially reads the pack twice: as it is, and with its pieces' vectors nudged
// the way that raises the loss fastest (Miyato, Dai and Goodfellow 2017).
func (t *trainer) learnAdversarially(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	n := len(t.pack.ids) * t.Width
	t.nudge = slices.Grow(t.nudge[:0], n)[:n]
	clear(t.nudge)
	read := func(input func(encoder.TrainingGraph, []float32, int) encoder.Value) error {
		return t.TrainingNetwork.Learn(step, func(g encoder.TrainingGraph) error {
			return encoder.Backpropagate(g, t.scores(nudged{g, input(g, t.nudge, t.Width)}, &t.pack, t.dropout), loss)
		})
	}
	if err := read(encoder.TrainingGraph.Probe); err != nil {
		return err
	}
	t.scaleNudge()
	step.Seed += 1 << 47 // other dropout, and not that of a later part or step
	return read(encoder.TrainingGraph.Input)
}

// scaleNudge sets the length of each window's nudge. It is measured against
// the pieces' vectors, since XLM-R's are four times as long as mBERT's.
func (t *trainer) scaleNudge() {
	vector, row := make([]float32, t.Width), 0
	for _, pieces := range t.pack.lengths {
		mean := 0.0
		for _, id := range t.pack.ids[row:][:pieces] {
			t.weights.Row(vector, pieceTable+".weight", int(id))
			mean += length(vector) / float64(pieces)
		}
		nudge := t.nudge[row*t.Width:][:pieces*t.Width]
		if steepness := length(nudge); steepness > 0 {
			kernel.Affine(nudge, nudge, float32(t.adversarial*mean/steepness), 0)
		}
		row += pieces
	}
}

func length(x []float32) float64 { return math.Sqrt(float64(kernel.Dot(x, x))) }

// A nudged graph adds to the pieces' vectors.
type nudged struct {
	encoder.Graph
	by encoder.Value
}

func (g nudged) Embed(layer string, ids []int32) encoder.Value {
	vectors := g.Graph.Embed(layer, ids)
	if layer != pieceTable {
		return vectors
	}
	defer g.Release(vectors, g.by)
	return g.Add(vectors, g.by)
}
