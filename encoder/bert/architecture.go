package bert

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"persner/encoder"
)

// The checkpoints that the presets start from.
const (
	DefaultCheckpoint = "google-bert/bert-base-multilingual-cased"
	StudentCheckpoint = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)

// Architecture fine-tunes a pretrained transformer. Start from [New], [Paper] or [Student].
type Architecture struct {
	encoder.Settings
	Backend encoder.TrainingBackend `json:"-"`
	// From is a Hugging Face checkpoint: a folder, or a name on the hub.
	From string `json:"from"`
	// Base, unless nil, is a trained transformer to go on from instead. It is not changed.
	Base encoder.Encoder `json:"-"`

	Window  int     `json:"window"` // the most pieces read at once; 0 is all that the checkpoint can
	Dropout float64 `json:"dropout"`
	// WordDropout is the share of words that a step reads as unknown, so that context learns to decide alone.
	WordDropout float64 `json:"word_dropout"`
	// Adversarial, unless 0, has a step read its sentences a second time, nudged to raise the loss.
	// A sentence's whole nudge is so many times as long as one piece's vector.
	Adversarial float64 `json:"adversarial"`
	BothEnds    bool    `json:"both_ends"`   // score a word from its first and last piece, not the first alone
	LayerDecay  float64 `json:"layer_decay"` // each layer's rate is this times the next one's
	HeadRate    float64 `json:"head_rate"`   // multiplies the rate of the new last layer
	Layers      int     `json:"layers"`      // keep only the first so many; 0 keeps all
	// Vocabulary keeps only so many pieces: single characters, and then those
	// that the training text uses most. 0 keeps all.
	Vocabulary int `json:"vocabulary"`
}

// Paper has the settings of BERT-PersNER. The paper gives no number of epochs.
func Paper(backend encoder.TrainingBackend) *Architecture {
	return &Architecture{
		UsualEpochs: 4, MinSteps: 300, BatchSize: 8, Rate: 5e-5, CRFRate: 8e-5,
		Warmup: 0.1, WeightDecay: 0.01, Clip: 1, Holdout: 0.05,
		Backend: backend, From: DefaultCheckpoint, Window: 180, Dropout: 0.1, LayerDecay: 1, HeadRate: 1,
	}
}

// New has the settings that score best.
func New(backend encoder.TrainingBackend) *Architecture {
	a := Paper(backend)
	a.Window, a.WordDropout, a.BothEnds = 0, 0.1, true
	a.Holdout = 0 // the rate falls to zero, so the last epoch is the best, and every sentence can teach
	a.UsualEpochs, a.BatchSize = 10, 16
	a.Rate, a.CRFRate, a.LayerDecay, a.HeadRate = 8e-5, 5e-3, 0.9, 10
	return a
}

// Student is a small transformer with a trimmed vocabulary, for persner.Distill.
func Student(backend encoder.TrainingBackend) *Architecture {
	a := New(backend)
	a.From, a.Vocabulary, a.Window = StudentCheckpoint, 12_000, 256
	a.UsualEpochs, a.Rate, a.LayerDecay, a.Warmup = 3, 2e-4, 1, 0.05
	return a
}

// Origin implements [encoder.Derived].
func (a *Architecture) Origin() encoder.Weights {
	if base, ok := a.Base.(*transformer); ok {
		return base.weights
	}
	return nil
}

// Start implements [encoder.Architecture].
func (a *Architecture) Start(ctx context.Context, task encoder.Task) (encoder.Trainer, error) {
	if a.Backend == nil {
		return nil, encoder.ErrNoBackend
	}
	if !(a.Dropout >= 0 && a.Dropout < 1 && a.WordDropout >= 0 && a.WordDropout < 1 && a.LayerDecay > 0 && a.HeadRate > 0 && a.Adversarial >= 0) || a.Layers < 0 || a.Vocabulary < 0 {
		return nil, fmt.Errorf("bert: the dropouts must be from 0 to below 1, layer_decay and head_rate above 0, and adversarial, layers and vocabulary not negative")
	}
	m, err := a.pretrained(ctx, task.Progress)
	if err != nil {
		return nil, err
	}
	m.Window, m.Outputs, m.Tags = min(cmp.Or(a.Window, m.Positions), m.Positions), task.Tags, nil
	m.BothEnds = a.BothEnds
	m.weights[head+".weight"] = encoder.Uniform(rand.New(rand.NewPCG(task.Seed, 0)), 0.02*math.Sqrt(3), task.Tags, m.Width)
	m.weights[head+".bias"] = encoder.Zeros(task.Tags)
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", a.From, err)
	}
	m.shrink(a.Layers, a.Vocabulary, task.Sentences)
	network, err := a.Backend.Train(m.weights, func(name string) encoder.Rule { return a.rule(name, m) })
	if err != nil {
		return nil, err
	}
	return &trainer{
		transformer: transformer{m, network}, TrainingNetwork: network, runner: a.Backend.Runner(),
		sentences: task.Sentences, dropout: a.Dropout, wordDropout: a.WordDropout, adversarial: a.Adversarial,
	}, nil
}

func (a *Architecture) pretrained(ctx context.Context, progress func(encoder.Progress)) (model, error) {
	if a.Base == nil {
		s, err := openSource(ctx, a.From, progress)
		if err != nil {
			return model{}, err
		}
		return s.model(ctx)
	}
	base, ok := a.Base.(*transformer)
	if !ok {
		return model{}, fmt.Errorf("bert: the model to go on from is not a transformer")
	}
	m := base.model
	m.weights = base.weights.Trainable()
	return m, nil
}

func (a *Architecture) rule(name string, m model) encoder.Rule {
	isMatrix := len(m.weights[name].Shape) == 2
	if strings.HasPrefix(name, head) {
		return encoder.Rule{Rate: a.HeadRate, Decay: isMatrix}
	}
	depth := -1
	_, _ = fmt.Sscanf(name, "block.%d.", &depth) // the embeddings stay below the first block
	isTable := isMatrix && depth < 0
	return encoder.Rule{Rate: math.Pow(a.LayerDecay, float64(m.Layers-1-depth)), Decay: isMatrix && !isTable, ByRows: isTable, FewRows: isTable}
}
