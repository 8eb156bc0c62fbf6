//go:build libtorch

package torch

// AdamW for the tensors that libtorch holds. On the CPU it is one fused pass of
// the kernel package over libtorch's own memory; on a GPU, libtorch's operators.

import (
	lib "github.com/sugarme/gotch/libtch"

	"persner/encoder"
	"persner/internal/kernel"
	"persner/internal/parallel"
)

// A stretch is part of a tensor, small enough to share the work out evenly.
type stretch struct {
	tensor     int // in network.updated
	start, end int
}

func (n *network) stretches() (all []stretch) {
	const size = 1 << 18
	for i, d := range n.updated {
		for start := 0; start < len(d.parameter.Values); start += size {
			all = append(all, stretch{i, start, min(start+size, len(d.parameter.Values))})
		}
	}
	return all
}

func (n *network) GradientSquares() (float64, error) {
	sum, err := n.parameters.GradientSquares()
	if err != nil {
		return 0, err
	}
	err = n.do(func(s *scope) error {
		if !s.fused {
			total := s.zeros(float32Kind, 1)
			for _, d := range n.updated {
				total = s.binary(lib.AtgAdd, total, s.sum(s.unary(lib.AtgSquare, d.gradient)))
			}
			sum += s.number(total)
			return nil
		}
		stretches := n.stretches()
		parts := make([]float32, len(stretches))
		parallel.For(s.threads, len(stretches), func(i int) {
			at := stretches[i]
			if gradient := n.updated[at.tensor].gradient; s.kind == bfloat16Kind {
				parts[i] = kernel.HalfSquares(memory[uint16](gradient, at.end)[at.start:])
			} else {
				values := memory[float32](gradient, at.end)[at.start:]
				parts[i] = kernel.Dot(values, values)
			}
		})
		sum += float64(kernel.Sum(parts))
		return nil
	})
	return sum, err
}

func (n *network) Update(u encoder.Update) error {
	if err := n.parameters.Update(u); err != nil {
		return err
	}
	return n.do(func(s *scope) error {
		defer n.dropGradients()
		constants := make([]kernel.AdamW, len(n.updated))
		for i, d := range n.updated {
			constants[i] = kernel.AdamW(d.parameter.Next(u))
			if !s.fused {
				d.updateWithOperators(s, constants[i])
				s.free()
			}
		}
		if s.fused {
			stretches := n.stretches()
			parallel.For(s.threads, len(stretches), func(i int) {
				at := stretches[i]
				n.updated[at.tensor].updateFused(s.kind, &constants[at.tensor], at.start, at.end)
			})
		}
		return nil
	})
}

func (d *dense) updateFused(k kind, adam *kernel.AdamW, start, end int) {
	p := d.parameter
	values, mean, square := p.Values[start:end], p.Mean[start:end], p.Square[start:end]
	if k == bfloat16Kind {
		adam.UpdateHalves(values, mean, square, memory[uint16](d.gradient, end)[start:], memory[uint16](d.working, end)[start:])
		return
	}
	adam.Update(values, mean, square, memory[float32](d.gradient, end)[start:])
	copy(memory[float32](d.working, end)[start:], values)
}

func (d *dense) updateWithOperators(s *scope, adam kernel.AdamW) {
	approach := func(moment, target tensor, rate float32) {
		s.withScalar(func(out *tensor, x tensor, weight lib.Cscalar) { lib.AtgLerp_(out, x, target, weight) }, moment, float64(rate))
	}
	gradient := s.times(s.convert(d.gradient, float32Kind), float64(adam.Scale))
	approach(d.mean, gradient, adam.MeanRate)
	approach(d.square, s.unary(lib.AtgSquare, gradient), adam.SquareRate)
	spread := s.withScalar(lib.AtgAddScalar_, s.unary(lib.AtgSqrt, d.square), float64(adam.Epsilon))
	s.withScalar(lib.AtgMulScalar_, d.master, float64(adam.Keep))
	step := s.times(d.mean, float64(adam.Step))
	s.call(func(out *tensor) { lib.AtgAddcdiv_(out, d.master, step, spread) })
	lib.AtCopy_(d.working, d.master)
	check()
}

func (n *network) State() (encoder.Weights, error) {
	err := n.do(func(s *scope) error {
		for _, d := range n.dense {
			if p := d.parameter; d.master != nil {
				s.download(p.Values[:0], d.master, len(p.Values))
				s.download(p.Mean[:0], d.mean, len(p.Values))
				s.download(p.Square[:0], d.square, len(p.Values))
				s.free()
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return n.parameters.State()
}

func (n *network) Restore(state encoder.Weights) error {
	return n.do(func(*scope) error {
		// The next pass makes its copies again.
		n.dropGradients()
		n.kept.free()
		clear(n.dense)
		clear(n.masks)
		return n.parameters.Restore(state)
	})
}
