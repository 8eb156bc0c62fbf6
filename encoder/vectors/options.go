package vectors

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"persner/encoder"
)

// A Kind is a way to train vectors.
type Kind string

// The kinds that [Train] knows.
const (
	CBOW     Kind = "cbow"     // predicts a word from those around it
	SkipGram Kind = "skipgram" // predicts the words around a word
	FastText Kind = "fasttext" // skip-gram over a word and its character n-grams
	GloVe    Kind = "glove"    // fits the logarithms of co-occurrence counts
	HPCA     Kind = "hpca"     // principal components of the square roots of co-occurrence probabilities
)

// Kinds lists them all.
func Kinds() []Kind { return []Kind{CBOW, SkipGram, FastText, GloVe, HPCA} }

// Options are the choices of [Train]. A field left zero takes its value from
// [Defaults], and a kind ignores the fields that are not its own.
type Options struct {
	Kind     Kind `json:"kind"`
	Dim      int  `json:"dim"`
	Window   int  `json:"window"`    // words on each side, within the sentence
	MinCount int  `json:"min_count"` // rarer words are left out
	MaxWords int  `json:"max_words"` // the vocabulary's greatest size; 0 for no limit
	Epochs   int  `json:"epochs"`    // for HPCA, power iterations
	// Rate is the first learning rate, for all kinds but HPCA.
	Rate float64 `json:"rate"`

	// CBOW, skip-gram and fastText draw Negative false words for each true one.
	Negative int `json:"negative"`
	// Sample is the share of the text above which a word is often skipped. 1 skips none.
	Sample float64 `json:"sample"`

	// fastText's subwords have MinN to MaxN characters, and share Buckets vectors.
	MinN    int `json:"min_n"`
	MaxN    int `json:"max_n"`
	Buckets int `json:"buckets"`

	// Contexts is how many of the commonest words HPCA describes a word by.
	Contexts int `json:"contexts"`

	// Seed fixes the result on one machine. CBOW, skip-gram and fastText also need
	// Threads to be 1 for that, since their threads write to one table without waiting.
	Seed     uint64                 `json:"seed"`
	Threads  int                    `json:"threads"` // 0 is every core
	Progress func(encoder.Progress) `json:"-"`       // never called twice at once
}

// Defaults returns a kind's options, which suit a few million words. The empty kind is FastText.
func Defaults(kind Kind) Options {
	o := Options{Kind: cmp.Or(kind, FastText), Dim: 100, Window: 3, MinCount: 3, Epochs: 15}
	switch o.Kind {
	case CBOW:
		o.Rate, o.Negative, o.Sample = 0.05, 5, 1e-3
	case SkipGram:
		o.Rate, o.Negative, o.Sample, o.Window = 0.025, 5, 1e-3, 2
	case FastText:
		o.Rate, o.Negative, o.Sample = 0.05, 5, 1e-3
		o.MinN, o.MaxN, o.Buckets = 3, 5, 200_000
	case GloVe:
		o.Rate, o.Window, o.Epochs = 0.15, 10, 20
	case HPCA:
		o.Window, o.Epochs, o.Contexts = 2, 6, 10_000
	}
	return o
}

// complete fills in the defaults, and names the first option that is out of range.
func (o *Options) complete() error {
	d := Defaults(o.Kind)
	if o.Kind = d.Kind; trainers[o.Kind] == nil {
		return fmt.Errorf("unknown kind of vectors %.40q; use one of %s", o.Kind, Kinds())
	}
	o.MinN, o.MaxN = cmp.Or(o.MinN, min(d.MinN, cmp.Or(o.MaxN, d.MinN))), cmp.Or(o.MaxN, max(d.MaxN, o.MinN))
	err := cmp.Or(
		fill("dim", &o.Dim, d.Dim, MaxDim),
		fill("window", &o.Window, d.Window, 1000),
		fill("min_count", &o.MinCount, d.MinCount, math.MaxInt32),
		fill("max_words", &o.MaxWords, math.MaxInt32, math.MaxInt32),
		fill("epochs", &o.Epochs, d.Epochs, 100_000),
		fill("rate", &o.Rate, d.Rate, 10),
		fill("negative", &o.Negative, d.Negative, 1000),
		fill("sample", &o.Sample, d.Sample, 1),
		fill("buckets", &o.Buckets, d.Buckets, math.MaxInt32/max(o.Dim, 1)),
		fill("contexts", &o.Contexts, d.Contexts, math.MaxInt32),
		fill("threads", &o.Threads, runtime.GOMAXPROCS(0), 4096),
	)
	if o.Progress == nil {
		o.Progress = func(encoder.Progress) {}
	}
	if err == nil && o.Kind == FastText {
		return o.subwords().validate()
	}
	return err
}

func fill[T int | float64](name string, value *T, byDefault, highest T) error {
	if *value = cmp.Or(*value, byDefault); *value >= 0 && *value <= highest {
		return nil
	}
	return fmt.Errorf("the option %s is %v, want above 0 and at most %v", name, *value, highest)
}

func (o *Options) subwords() ngrams {
	if o.Kind != FastText {
		return ngrams{}
	}
	return ngrams{o.MinN, o.MaxN, o.Buckets}
}
