//go:build libtorch

package torch

import (
	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
)

// A watched input is values from Go's memory, whose gradient goes back there.
type watched struct {
	value
	receive func(gradient []float32)
}

func (g *graph) watch(input encoder.Value, receive func(gradient []float32)) {
	v := g.get(input)
	g.s.requireGradient(v.tensor, true)
	v.tensor = g.held.own(v.tensor)
	g.watched = append(g.watched, watched{v, receive})
}

func (g *graph) Probe(values []float32, width int) encoder.Value {
	v := g.Input(values, width)
	clear(values) // the gradient, if the loss does not depend on them
	g.watch(v, func(gradient []float32) { copy(values, gradient) })
	return v
}

// exact returns v in float32, without its padding.
func (g *graph) exact(v encoder.Value) tensor {
	return g.s.convert(g.s.narrow(g.get(v).tensor, 0, g.get(v).rows), float32Kind)
}

func (g *graph) objective(t tensor) { g.objectives = append(g.objectives, g.held.own(t)) }

func (g *graph) Gradient(x encoder.Value, gradient []float32) {
	v := g.get(x)
	g.objective(g.s.sum(g.s.binary(lib.AtgMul, g.exact(x), g.s.upload(gradient, float32Kind, v.rows, v.cols))))
}

func (g *graph) CrossEntropy(logits encoder.Value, targets []int32) float64 {
	const mean, ignoreNothing = 1, -1
	scores, index := g.exact(logits), g.s.indexes(targets)
	loss := g.s.call(func(out *tensor) { lib.AtgCrossEntropyLoss(out, scores, index, nil, mean, ignoreNothing, 0) })
	g.objective(loss)
	return g.s.number(loss)
}

func (g *graph) Penalty(a, b encoder.Value, weight float64) {
	x := g.exact(a)
	if b != encoder.None {
		x = g.s.binary(lib.AtgSub, x, g.exact(b))
	}
	g.objective(g.s.times(g.s.sum(g.s.binary(lib.AtgMul, x, x)), weight/float64(g.get(a).rows*g.get(a).cols)))
}

func (g *graph) backward() {
	var roots, leaves []tensor
	for _, objective := range g.objectives {
		if lib.AtRequiresGrad(objective) {
			roots = append(roots, objective)
		}
	}
	for _, d := range g.used {
		leaves = append(leaves, d.working)
	}
	for _, w := range g.watched {
		leaves = append(leaves, w.tensor)
	}
	if len(roots) == 0 {
		return
	}
	// Without these handles, each activation is freed as soon as the pass is past it.
	for i := range g.values {
		g.Release(encoder.Value(i + 1))
	}
	gradients := make([]tensor, len(leaves))
	lib.AtRunBackward(&roots[0], len(roots), &leaves[0], len(leaves), &gradients[0], 0, 0)
	check()
	g.s.owned = append(g.s.owned, gradients...)
	for i, d := range g.used {
		switch {
		case !lib.AtDefined(gradients[i]):
		case d.gradient != nil:
			g.s.binary(lib.AtgAdd_, d.gradient, gradients[i])
		default:
			d.gradient = g.gradients.unary(lib.AtgContiguous, gradients[i])
			g.updated = append(g.updated, d)
		}
	}
	for i, w := range g.watched {
		if gradient := gradients[len(g.used)+i]; lib.AtDefined(gradient) {
			g.rows = g.s.download(g.rows[:0], gradient, w.rows*w.cols)
			w.receive(g.rows)
		}
	}
}
