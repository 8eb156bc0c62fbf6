package encoder

import "encoding/json"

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
