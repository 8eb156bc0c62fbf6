package bert

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"persner/encoder"
	"persner/tokenize"
)

// Kind is this encoder's name in a model file.
const Kind = "bert"

const tokenizerBlob = "tokenizer"

// A model is a transformer that no back end has loaded yet.
type model struct {
	config
	subwords *tokenize.Subwords
	weights  encoder.Weights
}

// A transformer is the [encoder.Encoder].
type transformer struct {
	model
	network encoder.Network
}

// Load is the [encoder.Loader] of [Kind].
func Load(stored encoder.Stored, backend encoder.Backend) (encoder.Encoder, error) {
	m, err := restore(stored)
	if err != nil {
		return nil, err
	}
	return m.on(backend)
}

func restore(stored encoder.Stored) (m model, err error) {
	if stored.Kind != Kind {
		return m, fmt.Errorf("the encoder is %q, not a transformer", stored.Kind)
	}
	if err := json.Unmarshal(stored.Config, &m.config); err != nil {
		return m, err
	}
	m.subwords, err = tokenize.UnmarshalSubwords(stored.Weights[tokenizerBlob].Bytes)
	m.weights = maps.Clone(stored.Weights)
	delete(m.weights, tokenizerBlob)
	return m, err
}

func (m model) check() error {
	if err := m.validate(); err != nil {
		return err
	}
	return m.weights.Check(m.shapes(m.subwords.Len()))
}

func (m model) on(backend encoder.Backend) (encoder.Encoder, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	network, err := backend.Load(m.weights)
	if err != nil {
		return nil, err
	}
	return &transformer{m, network}, nil
}

func (m model) Store() (encoder.Stored, error) {
	tokenizer, err := m.subwords.MarshalBinary()
	if err != nil {
		return encoder.Stored{}, err
	}
	weights := maps.Clone(m.weights)
	weights[tokenizerBlob] = encoder.Blob(tokenizer)
	return encoder.NewStored(Kind, m.config, weights)
}

func (m model) Quantize() (encoder.Stored, error) {
	m.weights = m.weights.Quantize(func(name string) bool { return name == head+".weight" })
	return m.Store()
}

// packPieces is about where a pass is quickest: enough rows to pay for
// streaming the weights, and few enough to stay in cache.
const packPieces = 384

func (t *transformer) BatchWords() int { return packPieces / 3 }

func (t *transformer) Scores(ctx context.Context, sentences [][]string) ([]float32, error) {
	var (
		p pack
		s sentence
	)
	outputs := make([]float32, 0, encoder.CountWords(sentences)*t.Outputs)
	flush := func() error {
		if len(p.ids) == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
		defer p.reset()
		return t.network.Run(func(g encoder.Graph) error {
			outputs = g.Read(outputs, t.scores(g, &p, 0))
			return nil
		})
	}
	for _, words := range sentences {
		s.cut(&t.model, words)
		for w := range s.windows(t.Window) {
			if len(p.ids) >= packPieces {
				if err := flush(); err != nil {
					return nil, err
				}
			}
			p.add(&t.model, &s, w)
		}
	}
	if err := flush(); err != nil {
		return nil, err
	}
	return t.tagScores(outputs), nil
}

func (c *config) tagScores(outputs []float32) []float32 {
	if c.Tags == nil {
		return outputs
	}
	const unknownToHead = -100 // far below any real output, yet mild enough for the CRF's quick engine
	scores := make([]float32, 0, len(outputs)/c.Outputs*len(c.Tags))
	for word := range slices.Chunk(outputs, c.Outputs) {
		for _, sources := range c.Tags {
			score := float32(unknownToHead)
			for _, source := range sources {
				score = max(score, word[source])
			}
			scores = append(scores, score)
		}
	}
	return scores
}
