package recurrent

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"persner/encoder"
)

// MaxWidth bounds a layer, so that a mistyped setting is an error and not a terabyte.
const MaxWidth = 1 << 14

// BiShapes adds the tensors of [Both].
func BiShapes(shapes encoder.Shapes, layer string, hidden, inputs int) {
	shapes.LSTM(layer+".forward", hidden, inputs)
	shapes.LSTM(layer+".backward", hidden, inputs)
}

// Both runs an LSTM in each direction.
func Both(g encoder.Graph, x encoder.Value, lengths []int, layer string, dropConnect float64) (forward, backward encoder.Value) {
	return g.LSTM(x, lengths, encoder.LSTM{Name: layer + ".forward", DropConnect: dropConnect}),
		g.LSTM(x, lengths, encoder.LSTM{Name: layer + ".backward", DropConnect: dropConnect, Reverse: true})
}

// Join puts values side by side, and releases them.
func Join(g encoder.Graph, values ...encoder.Value) encoder.Value {
	joined := values[0]
	for _, next := range values[1:] {
		wider := g.Concat(joined, next)
		g.Release(joined, next)
		joined = wider
	}
	return joined
}

// Lengths returns each sentence's number of words.
func Lengths(sentences [][]string) []int {
	lengths := make([]int, len(sentences))
	for i, words := range sentences {
		lengths[i] = len(words)
	}
	return lengths
}

// Groups gives each row the number of its sequence, for variational dropout.
func Groups(lengths []int) []int32 {
	var groups []int32
	for i, n := range lengths {
		for range n {
			groups = append(groups, int32(i))
		}
	}
	return groups
}

// Initialize adds the tensors that are missing: biases of zero, and matrices
// within ±1/√columns, as PyTorch has them.
func Initialize(weights encoder.Weights, shapes encoder.Shapes, rng *rand.Rand) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if _, found := weights[name]; found {
			continue
		}
		shape := shapes[name]
		if len(shape) == 2 {
			weights[name] = encoder.Uniform(rng, 1/math.Sqrt(float64(shape[1])), shape...)
			continue
		}
		weights[name] = encoder.Zeros(shape...)
		if strings.HasSuffix(name, ".input.bias") {
			// An LSTM learns sooner if it starts by remembering.
			for forget := shape[0] / 4; forget < shape[0]/2; forget++ {
				weights[name].Floats[forget] = 1
			}
		}
	}
}

// CheckDropouts names a rate that is not a share.
func CheckDropouts(rates ...float64) error {
	for _, rate := range rates {
		if !(rate >= 0 && rate < 1) {
			return fmt.Errorf("a dropout is %v, want 0 to below 1", rate)
		}
	}
	return nil
}

// CountWords returns how often each word occurs.
func CountWords(sentences [][]string) map[string]int {
	counts := map[string]int{}
	for _, words := range sentences {
		for _, word := range words {
			counts[word]++
		}
	}
	return counts
}
