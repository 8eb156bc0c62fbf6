package encoder

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"persner/internal/kernel"
)

// A Tensor is a named array's shape and its values in row-major order.
// Exactly one of Floats, Int8 and Bytes holds the values.
type Tensor struct {
	Shape  []int
	Floats []float32
	Int8   []int8 // a quantised matrix; see Weights.Quantize
	Bytes  []byte // anything that is not arithmetic, such as a vocabulary
}

// Weights are an encoder's tensors by name.
type Weights map[string]Tensor

// Stored is an encoder in the form that a model file holds.
type Stored struct {
	Kind    string          // the name that its Loader is registered under
	Config  json.RawMessage // whatever the Loader needs besides the weights
	Weights Weights
}

// Shapes are the tensors that a network needs, by name.
type Shapes map[string][]int

// Linear adds a linear layer's weight and bias.
func (s Shapes) Linear(layer string, outputs, inputs int) {
	s[layer+".weight"], s[layer+".bias"] = []int{outputs, inputs}, []int{outputs}
}

// LSTM adds the tensors of an [LSTM].
func (s Shapes) LSTM(layer string, hidden, inputs int) {
	s.Linear(layer+".input", 4*hidden, inputs)
	s[layer+".hidden.weight"] = []int{4 * hidden, hidden}
}

// Check reports the first tensor that is missing or has another shape. A matrix may be quantised.
func (w Weights) Check(shapes Shapes) error {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		t, found := w[name]
		if !found {
			return fmt.Errorf("the tensor %s is missing", name)
		}
		shape := shapes[name]
		whole := len(t.Floats) == size(shape) ||
			len(shape) == 2 && len(t.Int8) == size(shape) && len(w[name+ScaleSuffix].Floats) == shape[0]
		if !slices.Equal(t.Shape, shape) || !whole || slices.Min(shape) < 1 {
			return fmt.Errorf("the tensor %s has the shape %v, want numbers in the shape %v", name, t.Shape, shape)
		}
	}
	return nil
}

// Zeros returns a tensor of zeros.
func Zeros(shape ...int) Tensor { return Tensor{Shape: shape, Floats: kernel.Floats(size(shape))} }

// Uniform returns a tensor of random values within ±limit.
func Uniform(rng *rand.Rand, limit float64, shape ...int) Tensor {
	t := Zeros(shape...)
	for i := range t.Floats {
		t.Floats[i] = float32(limit * (2*rng.Float64() - 1))
	}
	return t
}

// Blob returns a tensor that holds data.
func Blob(data []byte) Tensor { return Tensor{Shape: []int{len(data)}, Bytes: data} }

func size(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

// NewStored returns a Stored with config as JSON.
func NewStored(kind string, config any, weights Weights) (Stored, error) {
	text, err := json.Marshal(config)
	return Stored{kind, text, weights}, err
}
