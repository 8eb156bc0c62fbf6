package linear

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"persner/encoder"
	"persner/internal/kernel"
)

// Kind is this encoder's name in a model file.
const Kind = "sparse"

// An Encoder scores a word as the sum of its features' weights.
type Encoder struct {
	features *Features
	tags     int
	weights  encoder.Tensor  // [feature][tags, padded for the kernels]
	rounded  encoder.Weights // the same in int8, if that is what was loaded, to be stored so again
}

// NewEncoder returns an encoder whose weights are all zero.
func NewEncoder(features *Features, tags int) *Encoder {
	return &Encoder{features: features, tags: tags, weights: encoder.Zeros(features.Len(), kernel.Aligned(tags))}
}

// Weights returns a feature's weight for each tag, to read or to set before the encoder is in use.
func (e *Encoder) Weights(feature int) []float32 {
	return e.weights.Floats[feature*e.weights.Shape[1]:][:e.tags]
}

// Scores implements [encoder.Encoder].
func (e *Encoder) Scores(ctx context.Context, sentences [][]string) ([]float32, error) {
	scores := make([]float32, 0, encoder.CountWords(sentences)*e.tags+kernel.Align)
	known := make([]int32, 0, 64)
	e.features.each(sentences, func(hashes []uint64) {
		scores = e.appendScores(scores, e.features.appendKnown(known, hashes))
	})
	return scores, ctx.Err()
}

func (e *Encoder) appendScores(scores []float32, features []int32) []float32 {
	start, padded := len(scores), e.weights.Shape[1]
	sums := slices.Grow(scores, padded)[:start+padded]
	clear(sums[start:])
	kernel.SumRows(sums[start:], e.weights.Floats, features)
	return sums[:start+e.tags]
}

// pruned returns the encoder without the features that favour no tag by more than least.
func (e *Encoder) pruned(least float32) *Encoder {
	var kept []int
	for feature := range e.features.Len() {
		if weights := e.Weights(feature); slices.Max(weights)-slices.Min(weights) > least || feature == 0 {
			kept = append(kept, feature)
		}
	}
	features := &Features{newTable(len(kept)), e.features.gazetteer}
	for _, feature := range kept {
		features.known.add(e.features.known.keys[feature])
	}
	small := NewEncoder(features, e.tags)
	for i, feature := range kept {
		copy(small.Weights(i), e.Weights(feature))
	}
	return small
}

// BatchWords implements [encoder.Batcher].
func (*Encoder) BatchWords() int { return 1024 }

const weightScale = "weight" + encoder.ScaleSuffix

type config struct {
	Tags       int `json:"tags"`
	Gazetteers int `json:"gazetteers"`
}

// Store implements [encoder.Storable].
func (e *Encoder) Store() (encoder.Stored, error) {
	weights := encoder.Weights{"features": e.features.known.stored(), "gazetteer": e.features.gazetteer.stored()}
	if maps.Copy(weights, e.rounded); e.rounded == nil {
		unpadded := encoder.Zeros(e.features.Len(), e.tags)
		for feature := range e.features.Len() {
			copy(unpadded.Floats[feature*e.tags:], e.Weights(feature))
		}
		weights["weight"] = unpadded
	}
	return encoder.NewStored(Kind, config{e.tags, e.features.gazetteer.lists}, weights)
}

// Quantize implements [encoder.Quantizer]. It makes the file smaller, not the encoder quicker.
func (e *Encoder) Quantize() (encoder.Stored, error) {
	stored, err := e.Store()
	stored.Weights = stored.Weights.Quantize(nil)
	return stored, err
}

// Load is the [encoder.Loader] of [Kind].
func Load(stored encoder.Stored, _ encoder.Backend) (encoder.Encoder, error) {
	var c config
	if err := json.Unmarshal(stored.Config, &c); err != nil {
		return nil, err
	}
	if c.Gazetteers < 0 || c.Gazetteers > maxGazetteers {
		return nil, fmt.Errorf("it has %d gazetteers", c.Gazetteers)
	}
	features := &Features{restoreTable(stored.Weights["features"]), gazetteer{restoreTable(stored.Weights["gazetteer"]), c.Gazetteers}}
	if err := stored.Weights.Check(encoder.Shapes{"weight": {features.Len(), c.Tags}}); err != nil {
		return nil, err
	}
	e := NewEncoder(features, c.Tags)
	for feature := range features.Len() {
		stored.Weights.Row(e.Weights(feature), "weight", feature)
	}
	if weight := stored.Weights["weight"]; weight.Int8 != nil {
		e.rounded = encoder.Weights{"weight": weight, weightScale: stored.Weights[weightScale]}
	}
	return e, nil
}
