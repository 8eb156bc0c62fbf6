//go:build libtorch

package torch

// AdamW for the tensors that libtorch holds. On the CPU it is one fused pass of
// the kernel package over libtorch's own memory; for a GPU, see bundle.go.

import (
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
		if !s.onHost {
			sum += bundle(n.updated).gradientSquares(s)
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
		}
		if !s.onHost {
			updateInBundles(s, n.updated, constants)
			return nil
		}
		stretches := n.stretches()
		parallel.For(s.threads, len(stretches), func(i int) {
			at := stretches[i]
			n.updated[at.tensor].updateFused(s.kind, &constants[at.tensor], at.start, at.end)
		})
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
