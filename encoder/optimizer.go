package encoder

import (
	"cmp"
	"fmt"
	"math"

	"persner/internal/kernel"
)

// An Optimizer holds weights, their gradient and what AdamW remembers.
type Optimizer interface {
	// GradientSquares returns the squared norm of the gradient since the last Update.
	GradientSquares() (float64, error)
	// Update moves the weights and clears the gradient.
	Update(Update) error
	// State returns all that training changes, valid until the next Update.
	// The names of what only the optimiser needs begin with [MomentPrefix].
	State() (Weights, error)
	// Restore copies a State back, with or without its moments.
	Restore(Weights) error
}

// MomentPrefix marks the tensors of a State that are not weights.
const MomentPrefix = "adamw/"

// An Update is the loop's decision for one step.
type Update struct {
	Rate, WeightDecay float64
	Scale             float64 // multiplies the gradient, to clip it
}

// A Rule says how one tensor trains. The zero value trains it whole, at the loop's rate.
type Rule struct {
	Rate   float64 // multiplies the loop's rate; 0 is 1
	Frozen bool    // it never changes
	Decay  bool    // weight decay applies
	ByRows bool    // a table: each step updates only the rows that it used
	ThawAt float64 // the share of the steps that pass before it thaws
	// FewRows, with ByRows, is for a table of which training uses a small part.
	// A State then holds that part alone, and fits only a table that started alike.
	FewRows bool
}

// Parameters is an [Optimizer] for tensors in Go's memory. The zero value is ready to use.
type Parameters struct {
	list []*Parameter
}

// A Parameter is one tensor of [Parameters].
type Parameter struct {
	Rule
	Values       []float32
	Mean, Square []float32 // AdamW's moments; a table's are for the rows used so far, in order of first use

	name  string
	shape []int
	steps [1]float32

	gradient []float32 // a table's is for the rows of this step
	pending  bool
	table    *rowIndex
	changes  *rowChanges
}

// Add starts to train a tensor, in place.
func (ps *Parameters) Add(name string, t Tensor, rule Rule) *Parameter {
	rule.Rate = cmp.Or(rule.Rate, 1)
	p := &Parameter{Rule: rule, Values: t.Floats, name: name, shape: t.Shape}
	if rule.ByRows {
		p.table = newRowIndex(t.Shape[0], len(t.Floats)/t.Shape[0])
		if rule.FewRows {
			p.changes = newRowChanges(t.Floats)
		}
	} else {
		p.Mean, p.Square = kernel.Floats(len(t.Floats)), kernel.Floats(len(t.Floats))
	}
	ps.list = append(ps.list, p)
	return p
}

// Gradient returns the whole gradient, to add to. For a table that is trained
// by rows, [Parameter.AddToRow] is far quicker.
func (p *Parameter) Gradient() []float32 {
	if p.table != nil {
		p.spreadRows()
	} else if p.gradient == nil {
		p.gradient = make([]float32, len(p.Values))
	}
	p.pending = true
	return p.gradient
}

// AdamW is the constants of one tensor's update, for a back end that makes it itself:
//
//	g       = Scale·gradient
//	mean   += MeanRate·(g - mean)
//	square += SquareRate·(g² - square)
//	value   = Keep·value + Step·mean/(√square + Epsilon)
type AdamW struct{ Scale, MeanRate, SquareRate, Step, Epsilon, Keep float32 }

// Next counts an update of p and returns its constants.
func (p *Parameter) Next(u Update) AdamW {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	p.steps[0]++
	steps, rate := float64(p.steps[0]), u.Rate*p.Rate
	if p.Frozen {
		rate = 0
	}
	unbias := math.Sqrt(1 - math.Pow(beta2, steps))
	a := AdamW{
		Scale: float32(u.Scale), MeanRate: 1 - beta1, SquareRate: 1 - beta2,
		Step: float32(-rate * unbias / (1 - math.Pow(beta1, steps))), Epsilon: float32(epsilon * unbias), Keep: 1,
	}
	if p.Decay {
		a.Keep = float32(1 - rate*u.WeightDecay)
	}
	return a
}

// GradientSquares implements [Optimizer].
func (ps *Parameters) GradientSquares() (float64, error) {
	sum := 0.0
	for _, p := range ps.list {
		if p.pending {
			sum += float64(kernel.Dot(p.gradient, p.gradient))
		}
	}
	return sum, nil
}

// Update implements [Optimizer]. It passes over tensors that got no gradient.
func (ps *Parameters) Update(u Update) error {
	for _, p := range ps.list {
		if !p.pending {
			continue
		}
		p.pending = false
		adam := kernel.AdamW(p.Next(u))
		if p.table != nil {
			p.updateRows(&adam)
			continue
		}
		adam.Update(p.Values, p.Mean, p.Square, p.gradient)
		clear(p.gradient)
	}
	return nil
}

// State implements [Optimizer].
func (ps *Parameters) State() (Weights, error) {
	state := Weights{}
	for _, p := range ps.list {
		state[p.name] = Tensor{Shape: p.shape, Floats: p.Values}
		for part, values := range p.moments() {
			state[part] = Tensor{Shape: []int{len(values)}, Floats: values}
		}
		if p.table != nil {
			state[p.momentName("rows")] = p.table.stored()
		}
		if p.changes != nil {
			state[p.name], state[p.name+"/start"] = p.changedRows(), p.changes.checksum
		}
	}
	return state, nil
}

func (p *Parameter) momentName(part string) string {
	return MomentPrefix + part + "/" + p.name
}

func (p *Parameter) moments() map[string][]float32 {
	return map[string][]float32{p.momentName("mean"): p.Mean, p.momentName("square"): p.Square, p.momentName("steps"): p.steps[:]}
}

// Restore implements [Optimizer].
func (ps *Parameters) Restore(state Weights) error {
	for _, p := range ps.list {
		parts := map[string][]float32{}
		if p.changes != nil {
			p.undoChanges()
		}
		if _, whole := state[p.momentName("steps")]; whole {
			if p.table != nil {
				if err := p.restoreRows(state[p.momentName("rows")]); err != nil {
					return err
				}
			}
			parts = p.moments()
		}
		if p.changes == nil {
			parts[p.name] = p.Values
		} else if err := p.redoChanges(state); err != nil {
			return err
		}
		for name, values := range parts {
			if len(state[name].Floats) != len(values) {
				return fmt.Errorf("the state has %d values for %s, want %d", len(state[name].Floats), name, len(values))
			}
			copy(values, state[name].Floats)
		}
	}
	return nil
}
