package encoder

import (
	"context"
	"time"
)

// An Encoder gives each word a score for each tag. It must be safe for
// concurrent use, and a sentence's scores must not depend on the others.
type Encoder interface {
	// Scores returns K scores for each word, one word after another through all
	// the sentences. The words are in the recogniser's normal form. The caller
	// may change the result.
	Scores(ctx context.Context, sentences [][]string) ([]float32, error)
}

// A Storable encoder can be saved in a model file.
type Storable interface {
	Encoder
	Store() (Stored, error)
}

// A Loader makes an encoder again from what it stored. One that is not a
// network ignores the back end.
type Loader func(stored Stored, backend Backend) (Encoder, error)

// A Quantizer is an encoder that has a smaller form in int8.
type Quantizer interface {
	Quantize() (Stored, error)
}

// A Batcher is an encoder that works best on about BatchWords words in a call.
type Batcher interface {
	BatchWords() int
}

// An Architecture is a kind of encoder, with the choices for training one.
// Its exported fields, as JSON, tell one run's checkpoint from another's.
type Architecture interface {
	// Training comes with an embedded [Settings].
	Training() *Settings
	Start(ctx context.Context, task Task) (Trainer, error)
}

// A Derived architecture starts from weights in memory. Unless nil, they tell one
// run from another in place of the trainer's first weights.
type Derived interface {
	Origin() Weights
}

// A Task is what an encoder is about to learn.
type Task struct {
	Tags      int        // K
	Sentences [][]string // in normal form; none is empty
	Labels    [][]int    // each word's tag, or Unknown; the CRF's loss uses these, so most encoders need not
	Seed      uint64
	Progress  func(Progress) // never nil
	// Kept, unless empty, is a file in which the Start of a [Derived] architecture may
	// keep a long stage's result. An interrupted run finds it again, and a finished one removes it.
	Kept            string
	CheckpointEvery time.Duration // for such a stage; 0 leaves it open
}

// Unknown is the label of a word whose tag is not certain.
const Unknown = -1

// A Trainer is an encoder in training. Its Scores use the current weights, without dropout.
type Trainer interface {
	Encoder
	Optimizer
	// Learn scores the step's sentences, hands the scores to loss, and
	// back-propagates the gradient that loss returns, which has their shape.
	// If it scores them again, the gradients add up, and the first loss is the one reported.
	Learn(step Step, loss func(scores []float32) (gradient []float32, err error)) error
	// Finish ends training and returns the encoder, which must be Storable to be saved. A
	// Trainer that holds more than memory is also an io.Closer, which is closed however training ends.
	Finish() (Encoder, error)
}

// A Divider is a Trainer for which a whole batch may take too much memory. Learn
// is called for each part, and the parts' gradients must add up until Update.
type Divider interface {
	Divide(batch []int) [][]int
}

// A Step is one batch of training.
type Step struct {
	Batch    []int   // indexes into Task.Sentences
	Seed     uint64  // for dropout: the same when an interrupted run comes back to this step
	Progress float64 // the share of all steps already made
}

// Fitted is the Trainer of an encoder that Start has fitted by its own means,
// such as counting. It is not trained further.
type Fitted struct {
	Encoder
	Parameters
}

// Learn does nothing.
func (*Fitted) Learn(Step, func([]float32) ([]float32, error)) error { return nil }

// Finish returns the encoder.
func (f *Fitted) Finish() (Encoder, error) { return f.Encoder, nil }

// CountWords returns the number of words in the sentences.
func CountWords(sentences [][]string) int {
	words := 0
	for _, sentence := range sentences {
		words += len(sentence)
	}
	return words
}
