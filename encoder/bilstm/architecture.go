package bilstm

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
	"persner/encoder/vectors"
	"persner/internal/kernel"
)

// Architecture trains a BiLSTM. Start from [New].
type Architecture struct {
	encoder.Settings
	Backend encoder.TrainingBackend `json:"-"`
	// Vectors go into the model whole, so that it knows words that training never
	// saw. If they are nil, it learns its own from the labelled sentences.
	Vectors *vectors.Vectors `json:"-"`

	Tune        bool    `json:"tune"` // training also moves the vectors of the words that it sees
	Dim         int     `json:"dim"`  // the length of its own vectors
	Hidden      int     `json:"hidden"`
	Layers      int     `json:"layers"`
	Spelling    int     `json:"spelling"` // the width of the BiLSTM over characters; 0 for none
	Dropout     float64 `json:"dropout"`
	WordDropout float64 `json:"word_dropout"` // of whole vectors, so that spelling and context learn to manage alone
}

// New has the settings that score best. The vectors may be nil.
func New(backend encoder.TrainingBackend, v *vectors.Vectors) *Architecture {
	return &Architecture{
		UsualEpochs: 10, MinSteps: 500, BatchSize: 16, GroupByLength: true, Rate: 5e-3, CRFRate: 0.01,
		Warmup: 0.05, WeightDecay: 0.01, Clip: 5, Holdout: 0.05,
		Backend: backend, Vectors: v, Tune: true, Dim: 100, Hidden: 192, Layers: 1, Spelling: 48, Dropout: 0.4, WordDropout: 0.05,
	}
}

// Origin implements [encoder.Derived].
func (a *Architecture) Origin() encoder.Weights {
	if a.Vectors == nil {
		return nil
	}
	return a.Vectors.Weights(vectorsPrefix)
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(_ context.Context, task encoder.Task) (encoder.Trainer, error) {
	if a.Backend == nil {
		return nil, encoder.ErrNoBackend
	}
	if err := recurrent.CheckDropouts(a.Dropout, a.WordDropout); err != nil {
		return nil, err
	}
	words, characters := recurrent.CountWords(task.Sentences), map[string]int{}
	for word, uses := range words {
		for _, r := range word {
			characters[string(r)] += uses
		}
	}
	c := config{Dim: a.Dim, Hidden: a.Hidden, Layers: a.Layers, Spelling: a.Spelling, Tags: task.Tags, Characters: recurring(characters)}
	if a.Tune || a.Vectors == nil {
		c.Words = recurring(words)
	}
	if a.Vectors != nil {
		c.Dim, c.Scale = a.Vectors.Dim(), scaleOf(a.Vectors)
	}
	m, err := newModel(c, a.Vectors, encoder.Weights{})
	if err != nil {
		return nil, err
	}
	m.dropout, m.wordDropout = a.Dropout, a.WordDropout
	if c.Words != nil {
		m.weights[wordTable+".weight"] = encoder.Zeros(1+len(c.Words), c.Dim)
	}
	rng := rand.New(rand.NewPCG(task.Seed, 0))
	if c.Spelling > 0 {
		m.weights[characterTable+".weight"] = encoder.Uniform(rng, 1, 1+len(c.Characters), characterWidth)
	}
	recurrent.Initialize(m.weights, c.shapes(), rng)
	return recurrent.Train(m, a.Backend, func(name string) encoder.Rule {
		isTable := name == wordTable+".weight"
		return encoder.Rule{Decay: len(m.weights[name].Shape) == 2 && !isTable, ByRows: isTable}
	}, task.Sentences)
}

// recurring lists what occurs more than once. The rest teaches the row for what is unknown.
func recurring(counts map[string]int) []string {
	names := slices.AppendSeq([]string{}, maps.Keys(counts))
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return counts[name] < 2 })
}

// scaleOf returns what gives the commonest vectors' values the same size, however they were trained.
func scaleOf(v *vectors.Vectors) float32 {
	const size = 0.5
	row, rows, squares := make([]float32, v.Dim()), min(v.Len(), 10_000), 0.0
	for i := range rows {
		v.Row(row, i)
		squares += float64(kernel.Dot(row, row))
	}
	return float32(size / math.Sqrt(squares/float64(max(1, rows*v.Dim()))+1e-12))
}
