package ulmfit

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
	"persner/internal/kernel"
	"persner/internal/modelfile"
	"persner/tokenize"
)

// A LanguageModel predicts each piece of a text from those before it, and from
// those after it. It never changes, so any number of taggers can start from one.
type LanguageModel struct {
	size     Size
	subwords *tokenize.Subwords
	weights  encoder.Weights
}

const (
	languageKind  = "language model"
	tokenizerBlob = "tokenizer"
)

type languageMeta struct {
	Size
	Form tokenize.Form `json:"form"`
}

// fresh returns a model that knows nothing but its vocabulary.
func fresh(size Size, subwords *tokenize.Subwords, seed uint64) *LanguageModel {
	m := &LanguageModel{size, subwords, encoder.Weights{}}
	recurrent.Initialize(m.weights, size.shapes(subwords.Len()), rand.New(rand.NewPCG(seed, 0)))
	return m
}

// carriedOver returns a copy to train on another text. Words that only the new
// text has start from the mean of the embeddings.
func (m *LanguageModel) carriedOver(counts map[string]int) (*LanguageModel, error) {
	subwords, err := m.subwords.Extend(counts)
	if err != nil {
		return nil, err
	}
	weights, known := m.weights.Trainable(), m.subwords.Len()
	for _, d := range directions {
		for _, name := range []string{d.table() + ".weight", d.table() + ".bias"} {
			t := weights[name]
			mean := make([]float32, len(t.Floats)/known)
			for row := range slices.Chunk(t.Floats, len(mean)) {
				kernel.AddScaled(mean, row, 1/float32(known))
			}
			weights[name] = encoder.Tensor{
				Shape:  append([]int{subwords.Len()}, t.Shape[1:]...),
				Floats: append(t.Floats, slices.Repeat(mean, subwords.Len()-known)...),
			}
		}
	}
	return &LanguageModel{m.size, subwords, weights}, nil
}

// stored returns the weights with the vocabulary among them.
func (m *LanguageModel) stored() (encoder.Weights, error) {
	tokenizer, err := m.subwords.MarshalBinary()
	weights := maps.Clone(m.weights)
	weights[tokenizerBlob] = encoder.Blob(tokenizer)
	return weights, err
}

func restore(size Size, weights encoder.Weights) (*LanguageModel, error) {
	if err := size.check(); err != nil {
		return nil, err
	}
	subwords, err := tokenize.UnmarshalSubwords(weights[tokenizerBlob].Bytes)
	if err != nil {
		return nil, err
	}
	m := &LanguageModel{size, subwords, maps.Clone(weights)}
	delete(m.weights, tokenizerBlob)
	return m, weights.Check(size.shapes(subwords.Len()))
}

// Save writes the model as one file. An earlier file at path stays whole until the new one is.
func (m *LanguageModel) Save(path string) error {
	weights, err := m.stored()
	if err != nil {
		return err
	}
	meta, err := json.Marshal(languageMeta{m.size, tokenize.Persian})
	if err != nil {
		return err
	}
	return modelfile.Save(path, modelfile.File{Kind: languageKind, Meta: meta, Weights: weights})
}

// LoadLanguageModel opens what [LanguageModel.Save] wrote.
func LoadLanguageModel(path string) (*LanguageModel, error) {
	file, err := modelfile.Open(path)
	if err != nil {
		return nil, err
	}
	if file.Kind != languageKind {
		return nil, fmt.Errorf("%s holds a %q, not a language model", path, file.Kind)
	}
	var meta languageMeta
	if err := json.Unmarshal(file.Meta, &meta); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", path, modelfile.ErrCorrupt, err)
	}
	if meta.Form != tokenize.Persian {
		return nil, fmt.Errorf("%s: %w: its text is in the form %q", path, modelfile.ErrNewerFormat, meta.Form)
	}
	m, err := restore(meta.Size, file.Weights)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", path, modelfile.ErrCorrupt, err)
	}
	return m, nil
}

// appendPieces gives every word at least one piece, and none an absurd number.
func (m *LanguageModel) appendPieces(ids []int32, word string) []int32 {
	const mostPieces = 32
	start := len(ids)
	if ids = m.subwords.AppendPieces(ids, word); len(ids) == start {
		return append(ids, m.subwords.Unknown())
	}
	return ids[:min(len(ids), start+mostPieces)]
}
