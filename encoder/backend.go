package encoder

import "errors"

// A Backend runs networks.
type Backend interface {
	// Load takes a network's weights, which must not change afterwards.
	Load(Weights) (Network, error)
}

// A Network is loaded weights. It is safe for concurrent use.
type Network interface {
	// Run calls pass with a graph, whose values last until pass returns.
	Run(pass func(Graph) error) error
}

// A TrainingBackend also trains networks.
type TrainingBackend interface {
	Backend
	// Train takes weights to train in place, each by its rule.
	Train(weights Weights, rule func(name string) Rule) (TrainingNetwork, error)
	// Runner returns the back end for a model that has finished training.
	Runner() Backend
}

// ErrNoBackend is the answer to training a network without a [TrainingBackend].
var ErrNoBackend = errors.New(`training a network needs libtorch: run "make build" and use bin/persner; ` +
	`in your own program, run eval "$(path/to/persner/scripts/libtorch.sh)", build with -tags libtorch and pass torch.New(torch.Options{})`)

// A TrainingNetwork is weights in training. State brings the weights that Train
// was given up to date, and they stay usable after Close.
type TrainingNetwork interface {
	Network
	Optimizer
	// Learn is Run with dropout on. It then back-propagates the objectives that
	// pass has named. Gradients add up until Update.
	Learn(step Step, pass func(TrainingGraph) error) error
	// Room is how many activations one call of Learn should keep at most.
	Room() int
	Close() error
}

// A Value is a matrix in a Graph, with a row for each piece or word. Sequences
// lie end to end without padding, and operations that care take their lengths.
type Value int

// None is the absence of a Value.
const None Value = 0

// An Activation follows a linear layer.
type Activation int

// The activations.
const (
	Identity Activation = iota
	GELU
)

// A Graph is one pass through a network. Only persner's back ends implement it,
// and it may gain operations. A layer named "x" has the tensors
// "x.weight" and "x.bias", shaped as in PyTorch. Shapes are the network's to
// check, once, with [Weights.Check]. An operation that fails ends the pass with an error.
type Graph interface {
	// Input copies rows of the given width into the graph.
	Input(values []float32, width int) Value
	// Embed returns rows of the layer's weight.
	Embed(layer string, ids []int32) Value
	Linear(x Value, layer string, activation Activation) Value
	Add(a, b Value) Value
	// AddNorm is the layer normalisation of a + b.
	AddNorm(a, b Value, layer string, epsilon float64) Value
	// Attention is multi-head self-attention within each sequence. A row of
	// qkv is the queries, then the keys, then the values.
	Attention(qkv Value, lengths []int, heads int, dropout float64) Value
	LSTM(x Value, lengths []int, layer LSTM) Value
	// Dropout returns x itself outside training. Rows with equal groups share their
	// mask, which is variational dropout; with nil groups each row has its own.
	Dropout(x Value, rate float64, groups []int32) Value
	// DropRows is dropout of whole rows: those with equal groups go or stay together.
	DropRows(x Value, rate float64, groups []int32) Value
	Rows(x Value, rows []int32) Value
	// Concat puts b's columns after a's.
	Concat(a, b Value) Value
	// Release says that these values will not be used again.
	Release(values ...Value)
	// Read appends x's rows to dst.
	Read(dst []float32, x Value) []float32
}

// An LSTM is one recurrent layer in one direction. Its tensors are the linear
// layer Name+".input" and the matrix Name+".hidden.weight", with gates in PyTorch's order.
type LSTM struct {
	Name        string
	Reverse     bool
	DropConnect float64 // dropout of the hidden-to-hidden weights
	// State, unless nil, holds each sequence's first hidden state and then each
	// one's first cell, and receives the last. The lengths must then be equal.
	State []float32
}

// A TrainingGraph also takes objectives, whose sum is the loss.
type TrainingGraph interface {
	Graph
	// Probe is Input, and Learn then overwrites values with the loss's gradient with respect to them.
	Probe(values []float32, width int) Value
	// Gradient gives the derivative, with respect to x, of a loss computed outside.
	Gradient(x Value, gradient []float32)
	// CrossEntropy adds the mean negative log-likelihood of each row's target, and returns it.
	CrossEntropy(logits Value, targets []int32) float64
	// Penalty adds weight times the mean square of a - b, where b may be None.
	Penalty(a, b Value, weight float64)
}

// Backpropagate is the end of a network's Trainer.Learn: it hands the scores
// to loss, and the gradient that comes back to the graph.
func Backpropagate(g TrainingGraph, scores Value, loss func([]float32) ([]float32, error)) error {
	gradient, err := loss(g.Read(nil, scores))
	if err == nil {
		g.Gradient(scores, gradient)
	}
	return err
}
