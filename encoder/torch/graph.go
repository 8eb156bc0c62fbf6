//go:build libtorch

package torch

import (
	"math/rand/v2"
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
)

// A graph runs each operation as it is named; libtorch records them for the backward pass.
type graph struct {
	*network
	s        *scope     // for one operation's temporaries
	rng      *rand.Rand // nil outside training
	progress float64
	values   []value // a Value counts from 1

	held       *scope // what the backward pass needs
	objectives []tensor
	used       []*dense
	watched    []watched
}

// A value has more rows in libtorch than it says. oneDNN prepares code for each
// shape of product that it meets, so the shapes are kept few.
type value struct {
	tensor     tensor
	rows, cols int
}

const rowStep = 16

func padded(rows int) int { return (rows + rowStep - 1) / rowStep * rowStep }

func padIndexes(rows []int32) []int32 {
	all := make([]int32, padded(len(rows)))
	copy(all, rows)
	return all
}

func (g *graph) get(v encoder.Value) value { return g.values[v-1] }

// put ends an operation.
func (g *graph) put(t tensor, rows, cols int) encoder.Value {
	g.values = append(g.values, value{lib.AtShallowClone(t), rows, cols})
	g.s.free()
	return encoder.Value(len(g.values))
}

func (g *graph) Release(values ...encoder.Value) {
	for _, v := range values {
		if t := &g.values[v-1].tensor; *t != nil {
			lib.AtFree(*t)
			*t = nil
		}
	}
}

func (g *graph) free() {
	for i := range g.values {
		g.Release(encoder.Value(i + 1))
	}
	g.held.free()
}

func (g *graph) learns(p *encoder.Parameter) bool {
	return g.rng != nil && p != nil && g.progress >= p.ThawAt
}

// parameter returns a weight to compute with, or nil for one that the network does not have.
func (g *graph) parameter(name string) tensor {
	if _, exists := g.weights[name]; !exists {
		return nil
	}
	d := g.weight(g.s, name)
	learns := g.learns(d.parameter)
	g.s.requireGradient(d.working, learns)
	if learns && !slices.Contains(g.used, d) {
		g.used = append(g.used, d)
	}
	return d.working
}

func (g *graph) Read(dst []float32, x encoder.Value) []float32 {
	v := g.get(x)
	return g.s.download(dst, v.tensor, v.rows*v.cols)
}

func (g *graph) Input(values []float32, width int) encoder.Value {
	rows := len(values) / width
	return g.put(g.s.upload(values, g.s.kind, padded(rows), width), rows, width)
}

func (g *graph) Embed(layer string, ids []int32) encoder.Value {
	name := layer + ".weight"
	p, width := g.trained[name], g.weights[name].Shape[1]
	if p != nil && !p.ByRows {
		return g.gather(g.parameter(name), ids, width)
	}
	g.rows = slices.Grow(g.rows[:0], len(ids)*width)[:len(ids)*width]
	for i, id := range ids {
		g.weights.Row(g.rows[i*width:], name, int(id))
	}
	v := g.Input(g.rows, width)
	if g.learns(p) {
		g.watch(v, func(gradient []float32) {
			for i, id := range ids {
				p.AddToRow(id, gradient[i*width:])
			}
		})
	}
	return v
}

func (g *graph) gather(x tensor, rows []int32, cols int) encoder.Value {
	return g.put(g.s.selectRows(x, padIndexes(rows)), len(rows), cols)
}

func (g *graph) Rows(x encoder.Value, rows []int32) encoder.Value {
	return g.gather(g.get(x).tensor, rows, g.get(x).cols)
}

func (g *graph) Concat(a, b encoder.Value) encoder.Value {
	left, right := g.get(a), g.get(b)
	return g.put(g.s.cat(1, left.tensor, right.tensor), left.rows, left.cols+right.cols)
}

func (g *graph) Add(a, b encoder.Value) encoder.Value {
	left := g.get(a)
	return g.put(g.s.binary(lib.AtgAdd, left.tensor, g.get(b).tensor), left.rows, left.cols)
}

func (g *graph) AddNorm(a, b encoder.Value, layer string, epsilon float64) encoder.Value {
	left := g.get(a)
	sum, gain, bias := g.s.binary(lib.AtgAdd, left.tensor, g.get(b).tensor), g.parameter(layer+".weight"), g.parameter(layer+".bias")
	normal := g.s.call(func(out *tensor) { lib.AtgLayerNorm(out, sum, []int64{int64(left.cols)}, 1, gain, bias, epsilon, 0) })
	return g.put(normal, left.rows, left.cols)
}

func (g *graph) Linear(x encoder.Value, layer string, activation encoder.Activation) encoder.Value {
	in, weight, bias := g.get(x), g.parameter(layer+".weight"), g.parameter(layer+".bias")
	y := g.s.call(func(out *tensor) { lib.AtgLinear(out, in.tensor, weight, bias) })
	if activation == encoder.GELU {
		y = g.s.call(func(out *tensor) { lib.AtgGelu(out, y, "none") })
	}
	return g.put(y, in.rows, g.weights[layer+".weight"].Shape[0])
}
