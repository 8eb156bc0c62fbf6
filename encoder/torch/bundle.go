//go:build libtorch

package torch

// AdamW on a GPU, from libtorch's operators. Starting one takes longer than most
// tensors do, so those with the same constants are updated as one.

import (
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"persner/internal/kernel"
)

type bundle []*dense

func updateInBundles(s *scope, all []*dense, constants []kernel.AdamW) {
	bundles := map[kernel.AdamW]bundle{}
	for i, d := range all {
		bundles[constants[i]] = append(bundles[constants[i]], d)
	}
	for adam, b := range bundles {
		b.update(s, adam)
		s.free()
	}
}

func (b bundle) pick(field func(*dense) tensor) (tensors []tensor, sizes []int) {
	for _, d := range b {
		tensors, sizes = append(tensors, field(d)), append(sizes, elements(d.shape))
	}
	return tensors, sizes
}

// share returns one tensor of which the picked ones are views, so that they change with it.
// They are copied into it only when the bundle is new.
func (b bundle) share(s *scope, field func(*dense) tensor) tensor {
	tensors, sizes := b.pick(field)
	if !slices.ContainsFunc(b, func(d *dense) bool { return !slices.Equal(d.sharedWith, b) }) {
		var length int64
		for _, size := range sizes {
			length += int64(size)
		}
		return s.call(func(out *tensor) { lib.AtgAsStrided(out, tensors[0], []int64{length}, 1, []int64{1}, 1, 0, 0) })
	}
	whole := s.join(tensors, sizes)
	for i, part := range s.split(whole, 0, sizes...) {
		s.binary(lib.AtgSetSourceTensor_, tensors[i], part)
	}
	return whole
}

func (b bundle) gradient(s *scope) tensor {
	return s.join(b.pick(func(d *dense) tensor { return d.gradient }))
}

func (b bundle) gradientSquares(s *scope) float64 {
	if len(b) == 0 {
		return 0
	}
	norm := s.number(s.withScalar(func(out *tensor, x tensor, order lib.Cscalar) {
		lib.AtgNormScalaroptDtype(out, x, order, float32Kind)
	}, b.gradient(s), 2))
	return norm * norm
}

func (b bundle) update(s *scope, adam kernel.AdamW) {
	master := b.share(s, func(d *dense) tensor { return d.master })
	mean := b.share(s, func(d *dense) tensor { return d.mean })
	square := b.share(s, func(d *dense) tensor { return d.square })
	approach := func(moment, target tensor, rate float32) {
		s.withScalar(func(out *tensor, x tensor, weight lib.Cscalar) { lib.AtgLerp_(out, x, target, weight) }, moment, float64(rate))
	}
	gradient := s.times(s.convert(b.gradient(s), float32Kind), float64(adam.Scale))
	approach(mean, gradient, adam.MeanRate)
	approach(square, s.unary(lib.AtgSquare, gradient), adam.SquareRate)
	spread := s.withScalar(lib.AtgAddScalar_, s.unary(lib.AtgSqrt, square), float64(adam.Epsilon))
	s.withScalar(lib.AtgMulScalar_, master, float64(adam.Keep))
	step := s.times(mean, float64(adam.Step))
	s.call(func(out *tensor) { lib.AtgAddcdiv_(out, master, step, spread) })
	for _, d := range b {
		lib.AtCopy_(d.working, s.reshape(d.master, d.shape...))
		check()
		d.sharedWith = b
	}
}
