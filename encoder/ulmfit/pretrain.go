package ulmfit

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"persner/encoder"
	"persner/internal/atomicfile"
	"persner/internal/loop"
	"persner/tokenize"
)

// Pretraining is the choices for training a language model. Start from
// [NewPretraining] or [PaperPretraining]. BatchSize counts rows of text, and the
// settings of the CRF play no part.
type Pretraining struct {
	encoder.Settings
	Dropouts
	Size
	Backend encoder.TrainingBackend `json:"-"`
	// From, unless nil, is a model to tune on this text. It keeps its size and its
	// pieces, and gains the words that it cannot spell.
	From *LanguageModel `json:"-"`

	Vocabulary int     `json:"vocabulary"`  // the most pieces to learn
	WholeWords bool    `json:"whole_words"` // the vocabulary is words, not subword pieces
	Window     int     `json:"window"`      // the pieces of back-propagation through time, on average
	AR         float64 `json:"ar"`          // the penalty on large outputs
	TAR        float64 `json:"tar"`         // the penalty on outputs that change quickly
	LayerDecay float64 `json:"layer_decay"` // each layer's rate is this times the next one's
}

// NewPretraining suits a few million words and a CPU.
func NewPretraining(backend encoder.TrainingBackend) *Pretraining {
	return &Pretraining{
		Epochs: 4, BatchSize: 32, Rate: 5e-3, Warmup: 0.05, WeightDecay: 0.1, Clip: 0.5, Holdout: 0.02,
		Dropouts: dropouts(0.15), Embedding: 256, Hidden: 512, Layers: 3, Backend: backend,
		Vocabulary: 8000, Window: 32, AR: 2, TAR: 1, LayerDecay: 1,
	}
}

// PaperPretraining has the sizes of PUNER's AWD-LSTM, which want a GPU and a whole Wikipedia.
func PaperPretraining(backend encoder.TrainingBackend) *Pretraining {
	p := NewPretraining(backend)
	p.Size, p.Dropouts = Size{Embedding: 400, Hidden: 1150, Layers: 3}, dropouts(0.3)
	p.Epochs, p.BatchSize, p.Rate, p.Vocabulary, p.WholeWords, p.Window = 10, 64, 3e-3, 60_000, true, 70
	return p
}

// Tuning is ULMFiT's second stage: it adapts a model to the text that is to be tagged.
func Tuning(backend encoder.TrainingBackend, from *LanguageModel) *Pretraining {
	p := NewPretraining(backend)
	p.From, p.Size, p.Dropouts = from, from.size, dropouts(0.4)
	p.Epochs, p.Rate, p.Warmup, p.LayerDecay = 2, 2e-3, 0.1, 1/2.6
	return p
}

// RunOptions are the choices of one run of [Pretrain].
type RunOptions struct {
	Seed uint64
	// Output, unless empty, is where the model is saved. The run keeps a checkpoint
	// beside it, so that after a cancellation or a kill the same call carries on.
	Output          string
	CheckpointEvery time.Duration // 0 spaces checkpoints so that they cost about 1%
	// Progress also gets each epoch's perplexity for a word, on the held-out text.
	Progress func(encoder.Progress)
}

// Pretrain trains both directions of a language model. It loops over the
// sentences once, such as those of package rawtext, and takes up to 20 bytes a word.
func Pretrain(ctx context.Context, p *Pretraining, sentences iter.Seq2[[]string, error], options RunOptions) (*LanguageModel, error) {
	if options.Progress == nil {
		options.Progress = func(encoder.Progress) {}
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	if options.Output != "" {
		if err := atomicfile.Check(options.Output); err != nil {
			return nil, err
		}
	}
	t, err := readText(ctx, sentences, options.Progress)
	if err != nil {
		return nil, err
	}
	if len(t.numbers) == 0 {
		return nil, errors.New("ulmfit: there is no text")
	}
	m, err := p.firstModel(t.counts(), options.Seed)
	if err != nil {
		return nil, err
	}
	train, held := t.streams(m, p.Holdout)
	options.Progress(encoder.Progress{Message: fmt.Sprintf("%d pieces to learn from, %d held out, %d in the vocabulary", len(train.ids), len(held.ids), m.subwords.Len())})
	if len(held.ids) == 0 && p.Holdout > 0 {
		options.Progress(encoder.Progress{Message: "the text is too short to hold any out, so there is no perplexity"})
	}
	network, err := p.Backend.Train(m.weights, func(name string) encoder.Rule {
		return encoder.Rule{Rate: m.size.rate(name, p.LayerDecay), Decay: len(m.weights[name].Shape) == 2}
	})
	if err != nil {
		return nil, err
	}
	defer network.Close()

	job := newPrediction(p, m, network, train).job(held, options)
	if job.Identity, err = loop.Identity(p, options.Seed, train.digest(), held.digest()); err != nil {
		return nil, err
	}
	run, err := loop.Train(ctx, job)
	return loop.Conclude(run, err, options.Output, func() (*LanguageModel, error) {
		_, err := network.State()
		return m, err
	})
}

func (p *Pretraining) check() error {
	if p.Backend == nil {
		return encoder.ErrNoBackend
	}
	if !(p.Vocabulary >= 8 && p.Window >= 2 && p.Window <= 1000 && p.AR >= 0 && p.TAR >= 0 && p.LayerDecay > 0) {
		return errors.New("ulmfit: want a vocabulary of 8 or more, a window from 2 to 1000, ar and tar not negative, and layer_decay above 0")
	}
	if usual := NewPretraining(nil); p.From != nil && (p.Size != p.From.size || p.Vocabulary != usual.Vocabulary || p.WholeWords) {
		return errors.New("ulmfit: a model that is tuned keeps its sizes and its vocabulary, as in Tuning")
	}
	if p.Softmax || p.AllowIllegal || p.CRFRate != 0 || p.Margin != 0 || p.MissMargin != 0 || p.ScoreScale != 0 {
		return errors.New("ulmfit: softmax, allow_illegal, crf_rate, the margins and score_scale are a tagger's settings, not a language model's")
	}
	return errors.Join(p.Validate(), p.Size.check(), p.Dropouts.check())
}

func (p *Pretraining) firstModel(counts map[string]int, seed uint64) (*LanguageModel, error) {
	if p.From != nil {
		return p.From.carriedOver(counts)
	}
	learn := tokenize.LearnSubwords
	if p.WholeWords {
		learn = tokenize.LearnWords
	}
	subwords, err := learn(counts, p.Vocabulary)
	if err != nil {
		return nil, err
	}
	return fresh(p.Size, subwords, seed), nil
}
