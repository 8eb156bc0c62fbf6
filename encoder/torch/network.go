//go:build libtorch

package torch

import (
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
)

// A network keeps its float32 weights in Go's memory. Embedding tables stay
// there, and a pass copies in the rows that it needs. libtorch borrows the rest, or
// has a working copy if it needs them in bfloat16 or on a GPU.
type network struct {
	*worker
	weights    encoder.Weights
	parameters encoder.Parameters
	trained    map[string]*encoder.Parameter
	dense      map[string]*dense
	updated    []*dense // those with a gradient, in a fixed order
	gradients  *scope
	masks      map[maskKey]maskPool
	rows       []float32 // scratch
	collected  time.Time
	returned   time.Time
}

// A dense is a tensor that libtorch computes with.
type dense struct {
	parameter *encoder.Parameter // nil when frozen
	shape     []int
	working   tensor
	gradient  tensor
	// Without the fused update, these are ahead of the parameter's own until State.
	master, mean, square tensor
	sharedWith           bundle // with which those three last lay end to end
}

func (b *backend) Train(weights encoder.Weights, rule func(string) encoder.Rule) (encoder.TrainingNetwork, error) {
	n := &network{
		worker: newWorker(b), weights: weights, gradients: newScope(b),
		trained: map[string]*encoder.Parameter{}, dense: map[string]*dense{}, masks: map[maskKey]maskPool{},
	}
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		if r := rule(name); !r.Frozen && weights[name].Floats != nil {
			n.trained[name] = n.parameters.Add(name, weights[name], r)
		}
	}
	runtime.AddCleanup(n, (*worker).stop, n.worker)
	return n, nil
}

// weight returns a tensor as libtorch holds it, borrowed or copied on first use.
func (n *network) weight(s *scope, name string) *dense {
	if d := n.dense[name]; d != nil {
		return d
	}
	t := n.weights.Float(name)
	d := &dense{parameter: n.trained[name], shape: t.Shape}
	if s.borrowsWeights() {
		d.working = n.kept.own(n.borrow(s, t.Floats, t.Shape...))
	} else {
		d.working = n.kept.own(s.upload(t.Floats, s.kind, t.Shape...))
	}
	if p := d.parameter; p != nil && !n.backend.onHost {
		d.master = n.kept.own(s.upload(p.Values, float32Kind, t.Shape...))
		d.mean = n.kept.own(s.upload(p.Mean, float32Kind, t.Shape...))
		d.square = n.kept.own(s.upload(p.Square, float32Kind, t.Shape...))
	}
	n.dense[name] = d
	return d
}

func (n *network) Run(pass func(encoder.Graph) error) error {
	return n.do(func(s *scope) error {
		g := &graph{network: n, s: s, held: newScope(s.backend)}
		defer g.free()
		return pass(g)
	})
}

func (n *network) Learn(step encoder.Step, pass func(encoder.TrainingGraph) error) error {
	n.tidyMemory()
	return n.do(func(s *scope) error {
		lib.AtGradSetEnabled(1)
		g := &graph{network: n, s: s, held: newScope(s.backend), rng: rand.New(rand.NewPCG(step.Seed, 0)), progress: step.Progress}
		defer g.free()
		if err := pass(g); err != nil {
			return err
		}
		g.backward()
		return nil
	})
}

func (n *network) tidyMemory() {
	// Go collects when the heap has doubled, which beside such weights is gigabytes of garbage.
	if time.Since(n.collected) > 5*time.Second {
		runtime.GC()
		n.collected = time.Now()
	}
	// Batches of ever new sizes leave ever more holes in malloc's heap.
	if time.Since(n.returned) > time.Minute {
		returnFreedMemory()
		n.returned = time.Now()
	}
}

// Room keeps mBERT's steps on a CPU under 4 GB for usual sentences. A GPU has more, since its passes are dear to start.
func (n *network) Room() int {
	bytes := 512 << 20
	if !n.backend.onHost {
		bytes *= 8
	}
	// Every pass reads all the weights and adds to all the gradients, so a larger network needs longer ones.
	bytes = max(bytes, n.denseBytes()*3/2)
	if n.backend.kind == bfloat16Kind {
		return bytes / 2
	}
	return bytes / 4
}

// denseBytes is the size of the weights that train whole.
func (n *network) denseBytes() (bytes int) {
	for _, p := range n.trained {
		if !p.ByRows {
			bytes += 4 * len(p.Values)
		}
	}
	return bytes
}

func (n *network) dropGradients() {
	n.gradients.free()
	for _, d := range n.updated {
		d.gradient = nil
	}
	n.updated = n.updated[:0]
}

func (n *network) Close() error {
	n.stop()
	n.dropGradients()
	returnFreedMemory()
	return nil
}
