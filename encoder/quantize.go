package encoder

import (
	"maps"
	"math"
	"slices"
	"strings"

	"persner/internal/kernel"
)

// ScaleSuffix follows an int8 matrix's name in that of its rows' scales.
const ScaleSuffix = ".scale"

// Quantize returns the weights with each float32 matrix in int8, but for those
// that except names. except may be nil.
func (w Weights) Quantize(except func(name string) bool) Weights {
	quantized := maps.Clone(w)
	for name, t := range w {
		if len(t.Shape) != 2 || len(t.Floats) == 0 || except != nil && except(name) {
			continue
		}
		levels, scales, width := make([]int8, len(t.Floats)), Zeros(t.Shape[0]), t.Shape[1]
		for i := range scales.Floats {
			row := t.Floats[i*width:][:width]
			scales.Floats[i] = kernel.WeightScale(row)
			inverse := 1 / float64(scales.Floats[i])
			for j, v := range row {
				levels[i*width+j] = int8(math.RoundToEven(float64(v) * inverse))
			}
		}
		quantized[name], quantized[name+ScaleSuffix] = Tensor{Shape: t.Shape, Int8: levels}, scales
	}
	return quantized
}

// Row copies row i of the named matrix to dst, as float32 whichever way it is stored.
func (w Weights) Row(dst []float32, name string, i int) {
	t := w[name]
	width := t.Shape[1]
	if t.Int8 == nil {
		copy(dst[:width], t.Floats[i*width:][:width])
		return
	}
	scale := w[name+ScaleSuffix].Floats[i]
	for j, level := range t.Int8[i*width:][:width] {
		dst[j] = scale * float32(level)
	}
}

// Float returns the named tensor as float32, copying it only if it is stored in int8.
func (w Weights) Float(name string) Tensor {
	t := w[name]
	if t.Int8 == nil {
		return t
	}
	float := Zeros(t.Shape...)
	for i := range t.Shape[0] {
		w.Row(float.Floats[i*t.Shape[1]:], name, i)
	}
	return float
}

// Trainable returns a copy of the numbers, all in float32, that shares no memory with w.
func (w Weights) Trainable() Weights {
	copied := Weights{}
	for name, t := range w {
		if matrix, isScale := strings.CutSuffix(name, ScaleSuffix); t.Bytes != nil || isScale && w[matrix].Int8 != nil {
			continue
		}
		copied[name] = Tensor{Shape: t.Shape, Floats: slices.Clone(w.Float(name).Floats)}
	}
	return copied
}
