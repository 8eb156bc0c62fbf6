//go:build libtorch

package torch

// AdamW on a GPU, from libtorch's operators. Starting one takes longer than most
// tensors do, so those with the same constants are updated as one.

import (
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

func (b bundle) join(s *scope, pick func(*dense) tensor) (whole tensor, parts []tensor) {
	tensors, sizes := make([]tensor, len(b)), make([]int, len(b))
	for i, d := range b {
		tensors[i], sizes[i] = pick(d), elements(d.shape)
	}
	return s.join(tensors, sizes)
}

// share joins the picked tensors and makes each a view of the result, so that they change with it.
func (b bundle) share(s *scope, pick func(*dense) tensor) tensor {
	whole, parts := b.join(s, pick)
	for i, d := range b {
		s.binary(lib.AtgSetSourceTensor_, pick(d), parts[i])
	}
	return whole
}

func (b bundle) gradient(s *scope) tensor {
	whole, _ := b.join(s, func(d *dense) tensor { return d.gradient })
	return whole
}

func (b bundle) gradientSquares(s *scope) float64 {
	if len(b) == 0 {
		return 0
	}
	gradient := b.gradient(s)
	return s.number(s.binary(lib.AtgDot, gradient, gradient))
}

func (b bundle) update(s *scope, adam kernel.AdamW) {
	master := b.share(s, func(d *dense) tensor { return d.master })
	mean := b.share(s, func(d *dense) tensor { return d.mean })
	square := b.share(s, func(d *dense) tensor { return d.square })
	approach := func(moment, target tensor, rate float32) {
		s.withScalar(func(out *tensor, x tensor, weight lib.Cscalar) { lib.AtgLerp_(out, x, target, weight) }, moment, float64(rate))
	}
	gradient := s.times(b.gradient(s), float64(adam.Scale))
	approach(mean, gradient, adam.MeanRate)
	approach(square, s.unary(lib.AtgSquare, gradient), adam.SquareRate)
	spread := s.withScalar(lib.AtgAddScalar_, s.unary(lib.AtgSqrt, square), float64(adam.Epsilon))
	s.withScalar(lib.AtgMulScalar_, master, float64(adam.Keep))
	step := s.times(mean, float64(adam.Step))
	s.call(func(out *tensor) { lib.AtgAddcdiv_(out, master, step, spread) })
	for _, d := range b {
		lib.AtCopy_(d.working, s.reshape(d.master, d.shape...))
		check()
	}
}
