package cpu

import (
	"strings"
	"sync"

	"persner/encoder"
	"persner/internal/kernel"
)

// Backend is the plain-Go back end.
type Backend struct{}

// Load implements [encoder.Backend].
func (Backend) Load(weights encoder.Weights) (encoder.Network, error) {
	n := &network{weights: weights, linears: map[string]func() *kernel.Linear{}}
	for name := range weights {
		if layer, ok := strings.CutSuffix(name, ".weight"); ok {
			// Packed on first use, since only a pass shows which matrices are not tables.
			n.linears[layer] = sync.OnceValue(func() *kernel.Linear { return n.pack(layer) })
		}
	}
	return n, nil
}

type network struct {
	weights encoder.Weights
	linears map[string]func() *kernel.Linear
	graphs  sync.Pool
}

func (n *network) pack(layer string) *kernel.Linear {
	w, bias := n.weights[layer+".weight"], n.weights[layer+".bias"].Floats
	if w.Int8 != nil {
		return kernel.NewLinearInt8(w.Int8, n.weights[layer+".weight"+encoder.ScaleSuffix].Floats, bias, w.Shape[0], w.Shape[1])
	}
	return kernel.NewLinear(w.Floats, bias, w.Shape[0], w.Shape[1])
}

func (n *network) Run(pass func(encoder.Graph) error) error {
	g, ok := n.graphs.Get().(*graph)
	if !ok {
		g = &graph{network: n}
	}
	g.team = newTeam()
	defer func() {
		g.team.disband()
		g.releaseAll()
		n.graphs.Put(g)
	}()
	return pass(g)
}
