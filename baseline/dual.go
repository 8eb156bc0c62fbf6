package baseline

// Dual coordinate ascent (Hsieh et al. 2008; Shalev-Shwartz and Zhang 2013)
// minimises ½‖W‖² + C·Σ loss. W is a sum over words of their features times a
// dual vector, and a step finds one word's best vector with the others fixed.
// All tags move together, so a pass reads each feature's row once for each word.

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"persner/encoder"
	"persner/internal/kernel"
	"persner/internal/linear"
)

// A loss knows its dual problem.
type loss interface {
	// step sets change to what improves a word's dual vector most, and returns how
	// far from its optimum the vector was. size is the word's squared norm.
	// change and scores are padded for the kernels, and change's padding stays zero.
	step(change, dual, scores []float32, label int, size float32) (violation float32)
}

const (
	// Most words are soon right by a wide margin. Those below this violation rest until the next full pass.
	settled       = 2e-3
	fullPassEvery = 5
	// The solver stops when a full pass finds this share of the first one's violations.
	tolerance = 0.03
)

type solver struct {
	problem
	loss
	width          int
	weights        []float32 // [feature][width]
	duals          []float32 // [row][tag]
	scores, change []float32
}

func ascend(ctx context.Context, p problem, l loss, passes int) (*linear.Encoder, error) {
	width := kernel.Aligned(p.Tags)
	s := solver{p, l, width, kernel.Floats(p.features.Len() * width), make([]float32, len(p.labels)*p.Tags), kernel.Floats(width), kernel.Floats(width)}
	rng := rand.New(rand.NewPCG(p.Seed, 0))
	var unsettled []int
	var first float64
	for pass := 0; ; pass++ {
		if pass == passes {
			p.Progress(encoder.Progress{Message: fmt.Sprintf("the solver has not converged in %d passes; allow more epochs, or lower C", passes)})
			break
		}
		rows, full := unsettled, pass%fullPassEvery == 0
		if full {
			rows = p.known
		}
		var total float64
		if unsettled, total = s.pass(ctx, rng, rows); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.Progress(encoder.Progress{Stage: "solving", Done: int64(pass + 1)})
		if first = cmp.Or(first, total); full && total <= tolerance*first {
			break
		}
	}
	e := linear.NewEncoder(p.features, p.Tags)
	for feature := range p.features.Len() {
		copy(e.Weights(feature), s.weights[feature*width:])
	}
	return e, nil
}

// pass visits the rows in a random order, but in short runs, which are near in memory.
func (s *solver) pass(ctx context.Context, rng *rand.Rand, rows []int) (unsettled []int, total float64) {
	const run = 8
	for i, number := range rng.Perm((len(rows) + run - 1) / run) {
		if i%1024 == 0 && ctx.Err() != nil {
			break
		}
		for _, row := range rows[number*run : min((number+1)*run, len(rows))] {
			if violation := s.visit(row); violation > settled {
				unsettled, total = append(unsettled, row), total+float64(violation)
			}
		}
	}
	return unsettled, total
}

func (s *solver) visit(row int) (violation float32) {
	features, dual := s.matrix.Row(row), s.duals[row*s.Tags:][:s.Tags]
	clear(s.scores)
	kernel.SumRows(s.scores, s.weights, features)
	if violation = s.step(s.change, dual, s.scores, s.labels[row], float32(len(features))); violation > settled {
		kernel.AddScaled(dual, s.change[:s.Tags], 1)
		for _, feature := range features {
			kernel.AddScaled(s.weights[int(feature)*s.width:], s.change, 1)
		}
	}
	return violation
}
