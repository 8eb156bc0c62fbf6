package ulmfit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
)

// Architecture trains a language model as a tagger. Start from [New] or [Paper].
type Architecture struct {
	encoder.Settings
	Dropouts
	Backend encoder.TrainingBackend `json:"-"`
	// From is the pretrained model. If it is nil, one of the size that
	// [NewPretraining] has learns from the labelled sentences' text alone, and
	// then all its layers train at once, at one rate.
	From *LanguageModel `json:"-"`

	TuneEpochs int     `json:"tune_epochs"` // of the language model on the sentences' text; 0 skips that stage
	LayerDecay float64 `json:"layer_decay"` // each layer's rate is this times the next one's
	Thaw       float64 `json:"thaw"`        // the share of the steps that pass before each further layer trains
	Join       int     `json:"join"`        // the width of a BiLSTM that joins the two directions; 0 for none
}

// Paper is ULMFiT as published: rates that fall by 2.6 a layer, and a linear layer on the language models.
func Paper(backend encoder.TrainingBackend, from *LanguageModel) *Architecture {
	return &Architecture{
		UsualEpochs: 10, MinSteps: 300, BatchSize: 16, GroupByLength: true, Rate: 5e-3, CRFRate: 0.01,
		Warmup: 0.1, WeightDecay: 0.01, Clip: 5, Holdout: 0.05,
		Dropouts: dropouts(0.7), Backend: backend, From: from, TuneEpochs: 2, LayerDecay: 1 / 2.6, Thaw: 0.1,
	}
}

// New has the settings that score best.
func New(backend encoder.TrainingBackend, from *LanguageModel) *Architecture {
	a := Paper(backend, from)
	a.Rate, a.LayerDecay, a.Join = 3e-3, 0.7, 128
	return a
}

// Origin implements [encoder.Derived].
func (a *Architecture) Origin() encoder.Weights {
	if a.From == nil {
		return encoder.Weights{} // the sentences and the seed settle the start
	}
	return a.From.weights
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(ctx context.Context, task encoder.Task) (encoder.Trainer, error) {
	if a.Backend == nil {
		return nil, encoder.ErrNoBackend
	}
	if !(a.TuneEpochs >= 0 && a.LayerDecay > 0 && a.Thaw >= 0 && a.Join >= 0 && a.Join <= recurrent.MaxWidth) {
		return nil, fmt.Errorf("ulmfit: want tune_epochs and thaw not negative, layer_decay above 0, and join from 0 to %d", recurrent.MaxWidth)
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	language, err := a.tuned(ctx, task)
	if err != nil {
		return nil, err
	}
	if a.From != nil && a.Thaw*float64(language.size.Layers) >= 1 {
		task.Progress(encoder.Progress{Message: fmt.Sprintf("with thaw=%g, the lowest of %d layers stays frozen", a.Thaw, language.size.Layers)})
	}
	t := &tagger{taggerConfig{language.size, a.Join, task.Tags}, language, a.Dropouts}
	top := t.topShapes()
	recurrent.Initialize(language.weights, top, rand.New(rand.NewPCG(task.Seed, 1)))
	return recurrent.Train(t, a.Backend, func(name string) encoder.Rule {
		isMatrix, isTable := len(language.weights[name].Shape) == 2, strings.HasSuffix(name, ".embedding.weight")
		rule := encoder.Rule{Decay: isMatrix && !isTable, ByRows: isTable}
		if top[name] == nil && a.From != nil {
			rule.Rate, rule.ThawAt = a.LayerDecay*t.rate(name, a.LayerDecay), a.Thaw*float64(1+t.depth(name))
		}
		return rule
	}, task.Sentences)
}

// tuned returns a language model of the tagger's own.
func (a *Architecture) tuned(ctx context.Context, task encoder.Task) (*LanguageModel, error) {
	p := NewPretraining(a.Backend)
	if a.From != nil {
		p = Tuning(a.Backend, a.From)
	}
	if a.TuneEpochs == 0 {
		return p.firstModel(recurrent.CountWords(task.Sentences), task.Seed)
	}
	if _, err := os.Stat(task.Kept); err == nil {
		kept, err := LoadLanguageModel(task.Kept)
		if err != nil {
			return nil, fmt.Errorf("resuming: %w; delete it to start again", err)
		}
		return kept, nil
	}
	p.Epochs = a.TuneEpochs
	sentences := func(yield func([]string, error) bool) {
		for _, words := range task.Sentences {
			if !yield(words, nil) {
				return
			}
		}
	}
	return Pretrain(ctx, p, sentences, RunOptions{
		Seed: task.Seed, Output: task.Kept, CheckpointEvery: task.CheckpointEvery, Progress: encoder.Within("language model", task.Progress),
	})
}
