package cpu

import (
	"slices"

	"persner/encoder"
	"persner/internal/kernel"
)

// A graph computes each operation as it is named, in buffers that it keeps between passes.
type graph struct {
	*network
	team      *team
	values    []kernel.Matrix // a Value counts from 1
	spare     [][]float32
	quantized kernel.Quantized
}

func (g *graph) matrix(v encoder.Value) kernel.Matrix { return g.values[v-1] }

// alloc takes the smallest spare buffer that fits, so that a layer's values stay in cache for the next.
func (g *graph) alloc(rows, cols int) (encoder.Value, kernel.Matrix) {
	m := kernel.Matrix{Rows: rows, Cols: cols, Stride: kernel.Aligned(cols)}
	need, best := rows*m.Stride, -1
	for i, buffer := range g.spare {
		if cap(buffer) >= need && (best < 0 || cap(buffer) <= cap(g.spare[best])) {
			best = i
		}
	}
	if best >= 0 {
		m.Data = g.spare[best][:need]
		g.spare = slices.Delete(g.spare, best, best+1)
	} else {
		m.Data = kernel.Floats(need + need/4)[:need]
		g.spare = g.spare[min(1, len(g.spare)):] // one that was too small makes way
	}
	g.values = append(g.values, m)
	return encoder.Value(len(g.values)), m
}

// byRows returns a new value whose rows fill sets.
func (g *graph) byRows(rows, cols int, fill func(dst []float32, row int)) encoder.Value {
	v, m := g.alloc(rows, cols)
	g.team.eachRow(rows, func(row int) { fill(m.Row(row), row) })
	return v
}

func (g *graph) Release(values ...encoder.Value) {
	for _, v := range values {
		if m := &g.values[v-1]; m.Data != nil {
			g.spare, m.Data = append(g.spare, m.Data), nil
		}
	}
}

func (g *graph) releaseAll() {
	for i := range g.values {
		g.Release(encoder.Value(i + 1))
	}
	g.values = g.values[:0]
}

func (g *graph) Read(dst []float32, x encoder.Value) []float32 {
	m := g.matrix(x)
	dst = slices.Grow(dst, m.Rows*m.Cols)
	for row := range m.Rows {
		dst = append(dst, m.Row(row)...)
	}
	return dst
}

func (g *graph) Input(values []float32, width int) encoder.Value {
	return g.byRows(len(values)/width, width, func(dst []float32, row int) { copy(dst, values[row*width:]) })
}

func (g *graph) Embed(layer string, ids []int32) encoder.Value {
	name := layer + ".weight"
	return g.byRows(len(ids), g.weights[name].Shape[1], func(dst []float32, row int) { g.weights.Row(dst, name, int(ids[row])) })
}

func (g *graph) Rows(x encoder.Value, rows []int32) encoder.Value {
	m := g.matrix(x)
	return g.byRows(len(rows), m.Cols, func(dst []float32, row int) { copy(dst, m.Row(int(rows[row]))) })
}

func (g *graph) Concat(a, b encoder.Value) encoder.Value {
	left, right := g.matrix(a), g.matrix(b)
	return g.byRows(left.Rows, left.Cols+right.Cols, func(dst []float32, row int) {
		copy(dst[copy(dst, left.Row(row)):], right.Row(row))
	})
}

func (g *graph) Add(a, b encoder.Value) encoder.Value { return g.addThen(a, b, func([]float32) {}) }

func (g *graph) AddNorm(a, b encoder.Value, layer string, epsilon float64) encoder.Value {
	gain, bias := g.weights[layer+".weight"].Floats, g.weights[layer+".bias"].Floats
	return g.addThen(a, b, func(sum []float32) { kernel.LayerNorm(sum, gain, bias, float32(epsilon)) })
}

func (g *graph) addThen(a, b encoder.Value, then func(sum []float32)) encoder.Value {
	left, right := g.matrix(a), g.matrix(b)
	return g.byRows(left.Rows, left.Cols, func(dst []float32, row int) {
		copy(dst, left.Row(row))
		kernel.AddScaled(dst, right.Row(row), 1)
		then(dst)
	})
}

func (g *graph) Dropout(x encoder.Value, _ float64, _ []int32) encoder.Value  { return x }
func (g *graph) DropRows(x encoder.Value, _ float64, _ []int32) encoder.Value { return x }

func (g *graph) Linear(x encoder.Value, layer string, activation encoder.Activation) encoder.Value {
	linear, in := g.linears[layer](), g.matrix(x)
	v, out := g.alloc(in.Rows, linear.Outputs)
	g.multiply(out, in, linear, activation)
	return v
}

func (g *graph) multiply(out, in kernel.Matrix, linear *kernel.Linear, activation encoder.Activation) {
	// A block of rows stays in the second-level cache while the weights stream past it.
	const blockBytes = 640 << 10
	rowBytes := 4 * in.Cols
	if linear.IsInt8() {
		rowBytes = in.Cols
	}
	blocks := 1 + in.Rows*rowBytes/blockBytes
	for block := range blocks {
		first := in.Rows * block / blocks
		rows := in.Rows*(block+1)/blocks - first
		in, out := in.View(first, 0, rows, in.Cols), out.View(first, 0, rows, out.Cols)
		if linear.IsInt8() {
			g.quantized.Resize(rows, in.Cols)
			g.team.eachRow(rows, func(row int) { g.quantized.SetRow(row, in.Row(row)) })
		}
		g.team.eachInOrder(linear.Panels(), func(panel int) {
			gelu := kernel.GELU
			if linear.IsInt8() {
				linear.ApplyInt8(out, &g.quantized, panel)
				gelu = kernel.RoughGELU
			} else {
				linear.Apply(out, in, panel)
			}
			if activation == encoder.GELU {
				filled := linear.Panel(out, panel)
				for row := range rows {
					gelu(filled.Row(row))
				}
			}
		})
	}
}
