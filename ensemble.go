package persner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"persner/encoder"
	"persner/internal/modelfile"
	"persner/tokenize"
)

// Combine returns one model that scores each sequence of tags by the mean of the
// models' scores. It takes as long as all of them, and is right more often than the
// best if they are about as good and err differently, as those from different
// checkpoints do. They must have the same entity types, which it names as the first does.
func Combine(models ...*Recognizer) (*Recognizer, error) {
	e, err := newEnsemble(models)
	if err != nil {
		return nil, err
	}
	strict := slices.ContainsFunc(models, func(m *Recognizer) bool { return m.strict })
	r, err := assemble(e, models[0].tagSet, tokenize.Verbatim, strict) // each member has a form of its own
	if err != nil {
		return nil, err
	}
	return r, r.setTransitions(e.transitions())
}

const ensembleKind = "ensemble"

// An ensemble is the encoder of combined models.
type ensemble []member

type member struct {
	*Recognizer
	places []int // where it has each of the ensemble's tags
}

func newEnsemble(models []*Recognizer) (ensemble, error) {
	if len(models) < 2 || slices.Contains(models, nil) {
		return nil, errors.New("combining takes two or more models, none of them nil")
	}
	e, first := make(ensemble, len(models)), models[0]
	for i, m := range models {
		e[i].Recognizer = m
		for _, tag := range first.tags {
			place, found := m.tagSet.Index(tag)
			if !found || len(m.tags) != len(first.tags) {
				return nil, fmt.Errorf("model %d has the types %q and the first %q; combined models need the same", i+1, m.tagSet.Types(), first.tagSet.Types())
			}
			e[i].places = append(e[i].places, place)
		}
	}
	return e, nil
}

func (e ensemble) transitions() []float32 {
	states := len(e[0].tags) + 2
	mean := make([]float32, states*states)
	for _, m := range e {
		own, places := m.transitions().Floats, append(slices.Clip(m.places), m.crf.Start(), m.crf.End())
		for i := range mean {
			mean[i] += own[places[i/states]*states+places[i%states]] / float32(len(e))
		}
	}
	return mean
}

func (e ensemble) Scores(ctx context.Context, sentences [][]string) ([]float32, error) {
	tags := len(e[0].tags)
	mean := make([]float32, encoder.CountWords(sentences)*tags)
	for _, m := range e {
		own, err := m.scores(ctx, sentences, 0)
		if err != nil {
			return nil, err
		}
		for word := 0; word < len(mean); word += tags {
			for tag, place := range m.places {
				mean[word+tag] += own[word+place] / float32(len(e))
			}
		}
	}
	return mean, nil
}

func (e ensemble) BatchWords() (words int) {
	for _, m := range e {
		words = max(words, m.batchWords())
	}
	return words
}

func (e ensemble) Store() (encoder.Stored, error) { return e.store(storeAsIs) }

func (e ensemble) Quantize() (encoder.Stored, error) { return e.store(storeInt8) }

// store lists what each member's own file would say, and puts its number before its tensors' names.
func (e ensemble) store(each storer) (encoder.Stored, error) {
	metas, weights := make([]json.RawMessage, len(e)), encoder.Weights{}
	for i, m := range e {
		file, err := m.file(each)
		if err != nil {
			return encoder.Stored{}, err
		}
		metas[i] = file.Meta
		for name, tensor := range file.Weights {
			weights[memberPrefix(i)+name] = tensor
		}
	}
	return encoder.NewStored(ensembleKind, metas, weights)
}

func memberPrefix(i int) string { return strconv.Itoa(i) + "/" }

func loadEnsemble(stored encoder.Stored, backend encoder.Backend) (encoder.Encoder, error) {
	var metas []json.RawMessage
	if err := json.Unmarshal(stored.Config, &metas); err != nil {
		return nil, err
	}
	models := make([]*Recognizer, len(metas))
	for i, meta := range metas {
		file, prefix := modelfile.File{Kind: modelKind, Meta: meta, Weights: encoder.Weights{}}, memberPrefix(i)
		for name, tensor := range stored.Weights {
			if own, ok := strings.CutPrefix(name, prefix); ok {
				file.Weights[own] = tensor
			}
		}
		var err error
		if models[i], err = fromFile(file, backend); err != nil {
			return nil, fmt.Errorf("model %d: %w", i+1, err)
		}
	}
	return newEnsemble(models)
}
