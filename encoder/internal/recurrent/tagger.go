// Package recurrent is what the LSTM encoders share.
package recurrent

import (
	"context"
	"slices"

	"persner/encoder"
)

// Head is the linear layer that gives the scores. It is small, and stays in float32.
const Head = "head"

// A Model is a network over whole sentences.
type Model interface {
	// Pass returns the scores of sentences, of which none is empty.
	Pass(g encoder.Graph, sentences [][]string) encoder.Value
	Weights() encoder.Weights
	Store() (encoder.Stored, error)
}

// A Tagger is a Model on a back end.
type Tagger struct {
	Model
	network encoder.Network
}

// Load puts a model on a back end.
func Load(m Model, backend encoder.Backend) (encoder.Encoder, error) {
	network, err := backend.Load(m.Weights())
	if err != nil {
		return nil, err
	}
	return &Tagger{m, network}, nil
}

const (
	passWords = 1024 // enough to make each step a sizeable product
	// mostPadded bounds a pass's memory, since libtorch pads its sentences to the longest. A longer one is read in parts.
	mostPadded = 8 * passWords
)

// passSize returns how many of the first sentences make a pass.
func passSize(sentences [][]string) (n int) {
	for words, longest := 0, 0; n < len(sentences) && words < passWords; n++ {
		words, longest = words+len(sentences[n]), max(longest, len(sentences[n]))
		if (n+1)*longest > mostPadded {
			break
		}
	}
	return n
}

// BatchWords implements [encoder.Batcher].
func (*Tagger) BatchWords() int { return passWords }

// Scores implements [encoder.Encoder].
func (t *Tagger) Scores(ctx context.Context, sentences [][]string) (scores []float32, err error) {
	var parts [][]string
	for _, sentence := range sentences {
		parts = slices.AppendSeq(parts, slices.Chunk(sentence, mostPadded))
	}
	for len(parts) > 0 && err == nil && ctx.Err() == nil {
		n := passSize(parts)
		err = t.network.Run(func(g encoder.Graph) error {
			scores = g.Read(scores, t.Pass(g, parts[:n]))
			return nil
		})
		parts = parts[n:]
	}
	if err != nil {
		return nil, err
	}
	return scores, ctx.Err()
}

// Quantize implements [encoder.Quantizer].
func (t *Tagger) Quantize() (encoder.Stored, error) {
	stored, err := t.Store()
	stored.Weights = stored.Weights.Quantize(func(name string) bool { return name == Head+".weight" })
	return stored, err
}

type trainer struct {
	Tagger
	encoder.TrainingNetwork
	runner    encoder.Backend
	sentences [][]string
}

// Train starts to train a model on the sentences.
func Train(m Model, backend encoder.TrainingBackend, rule func(string) encoder.Rule, sentences [][]string) (encoder.Trainer, error) {
	network, err := backend.Train(m.Weights(), rule)
	if err != nil {
		return nil, err
	}
	return &trainer{Tagger{m, network}, network, backend.Runner(), sentences}, nil
}

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	batch := make([][]string, len(step.Batch))
	for i, sentence := range step.Batch {
		batch[i] = t.sentences[sentence]
	}
	return t.TrainingNetwork.Learn(step, func(g encoder.TrainingGraph) error {
		return encoder.Backpropagate(g, t.Pass(g, batch), loss)
	})
}

func (t *trainer) Finish() (encoder.Encoder, error) {
	if _, err := t.State(); err != nil {
		return nil, err
	}
	return Load(t.Model, t.runner)
}
