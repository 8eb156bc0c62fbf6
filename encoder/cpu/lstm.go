package cpu

// The LSTM steps all sequences together, longest first, so that those still
// running are the first rows of the state and each step is one matrix product.

import (
	"persner/encoder"
	"persner/encoder/internal/packed"
	"persner/internal/kernel"
)

func (g *graph) LSTM(x encoder.Value, lengths []int, layer encoder.LSTM) encoder.Value {
	recurrent := g.linears[layer.Name+".hidden"]()
	size, count := recurrent.Inputs, len(lengths)
	inputValue := g.Linear(x, layer.Name+".input", encoder.Identity)
	inputs := g.matrix(inputValue)
	result, out := g.alloc(inputs.Rows, size)
	stateValue, state := g.alloc(2*count, size)
	gatesValue, gates := g.alloc(count, 4*size)
	defer g.Release(inputValue, stateValue, gatesValue)

	clear(state.Data)
	for row := range len(layer.State) / size {
		copy(state.Row(row), layer.State[row*size:])
	}
	starts, order := packed.Starts(lengths), packed.LongestFirst(lengths)
	for step, running := 0, count; step < lengths[order[0]]; step++ {
		for lengths[order[running-1]] <= step {
			running--
		}
		g.multiply(gates.View(0, 0, running, 4*size), state.View(0, 0, running, size), recurrent, encoder.Identity)
		g.team.eachRow(running, func(i int) {
			row := starts[order[i]] + step
			if layer.Reverse {
				row = starts[order[i]] + lengths[order[i]] - 1 - step
			}
			kernel.AddScaled(gates.Row(i), inputs.Row(row), 1)
			kernel.LSTMCell(state.Row(i), state.Row(count+i), gates.Row(i))
			copy(out.Row(row), state.Row(i))
		})
	}
	for row := range len(layer.State) / size {
		copy(layer.State[row*size:], state.Row(row))
	}
	return result
}
