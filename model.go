package persner

// The model file; docs/models.md describes it.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"persner/dataset"
	"persner/encoder"
	"persner/encoder/cpu"
	"persner/internal/kernel"
	"persner/internal/modelfile"
	"persner/tokenize"
)

// Why a file cannot be loaded.
var (
	ErrNotModel    = modelfile.ErrNotModel    // it is something else, such as a corpus or a language model
	ErrCorrupt     = modelfile.ErrCorrupt     // it is cut short or changed, or its encoder's loader refuses it
	ErrNewerFormat = modelfile.ErrNewerFormat // a later persner wrote it
)

const (
	modelKind         = "model"
	transitionsTensor = "crf.transitions"
)

type modelMeta struct {
	Types   []string        `json:"types"`
	Form    tokenize.Form   `json:"form"`
	Strict  bool            `json:"strict"`
	Scale   float32         `json:"scale"`
	Encoder string          `json:"encoder"`
	Config  json.RawMessage `json:"config"`
}

// Save writes the model as one file. Whatever happens, an earlier file at path
// stays whole until the new one is. An encoder that is no [encoder.Storable] gives [errors.ErrUnsupported].
func (r *Recognizer) Save(path string) error {
	file, err := r.file(storeAsIs)
	if err != nil {
		return err
	}
	return modelfile.Save(path, file)
}

// Write is Save to a stream.
func (r *Recognizer) Write(w io.Writer) error {
	file, err := r.file(storeAsIs)
	if err != nil {
		return err
	}
	return modelfile.Write(w, file)
}

// Quantize returns the model in int8: about a quarter of the size and, for a
// network, several times as quick. An encoder that is no [encoder.Quantizer] gives [errors.ErrUnsupported].
func (r *Recognizer) Quantize() (*Recognizer, error) {
	stored, err := storeInt8(r.encoder)
	if err != nil {
		return nil, err
	}
	quantized := *r
	if quantized.encoder, err = loadEncoder(stored, cpu.Backend{}); err != nil {
		return nil, err
	}
	return &quantized, nil
}

// A storer puts an encoder in the form that a file holds.
type storer func(encoder.Encoder) (encoder.Stored, error)

func storeAsIs(enc encoder.Encoder) (encoder.Stored, error) {
	storable, ok := enc.(encoder.Storable)
	if !ok {
		return encoder.Stored{}, notStorable(enc)
	}
	return storable.Store()
}

func storeInt8(enc encoder.Encoder) (encoder.Stored, error) {
	quantizer, ok := enc.(encoder.Quantizer)
	if !ok {
		return encoder.Stored{}, fmt.Errorf("%w: the encoder %T has no int8 form", errors.ErrUnsupported, enc)
	}
	return quantizer.Quantize()
}

func (r *Recognizer) file(store storer) (modelfile.File, error) {
	stored, err := store(r.encoder)
	if err != nil {
		return modelfile.File{}, err
	}
	weights := encoder.Weights{transitionsTensor: r.transitions()}
	maps.Copy(weights, stored.Weights)
	meta, err := json.Marshal(modelMeta{r.tagSet.Types(), r.form, r.strict, r.scale, stored.Kind, stored.Config})
	return modelfile.File{Kind: modelKind, Meta: meta, Weights: weights}, err
}

func notStorable(enc encoder.Encoder) error {
	return fmt.Errorf("%w: the encoder %T cannot be saved, since it is not an encoder.Storable", errors.ErrUnsupported, enc)
}

func (r *Recognizer) transitions() encoder.Tensor {
	t := encoder.Zeros(len(r.tags)+2, len(r.tags)+2)
	for i, score := range r.crf.Transitions() {
		t.Floats[i] = float32(score)
	}
	return t
}

func (r *Recognizer) setTransitions(scores []float32) error {
	wide := make([]float64, len(scores))
	for i, score := range scores {
		wide[i] = float64(score)
	}
	return r.crf.SetTransitions(wide)
}

// temper multiplies every sequence's score.
func (r *Recognizer) temper(scale float32) error {
	r.scale *= scale
	transitions := r.transitions().Floats
	kernel.Affine(transitions, transitions, scale, 0)
	return r.setTransitions(transitions)
}

func fromFile(file modelfile.File, backend encoder.Backend) (*Recognizer, error) {
	if file.Kind != modelKind {
		return nil, fmt.Errorf("%w: it holds a %q", ErrNotModel, file.Kind)
	}
	meta := modelMeta{Scale: 1}
	if err := json.Unmarshal(file.Meta, &meta); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	if err := meta.Form.Validate(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNewerFormat, err)
	}
	tags, err := dataset.NewTagSet(meta.Types...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	transitions := file.Weights[transitionsTensor]
	delete(file.Weights, transitionsTensor)
	if states := tags.Len() + 2; len(transitions.Floats) != states*states {
		return nil, fmt.Errorf("%w: %d transitions for %d tags", ErrCorrupt, len(transitions.Floats), tags.Len())
	}
	enc, err := loadEncoder(encoder.Stored{Kind: meta.Encoder, Config: meta.Config, Weights: file.Weights}, backend)
	if err != nil {
		return nil, err
	}
	r, err := assemble(enc, tags, meta.Form, meta.Strict)
	if err == nil {
		r.scale = meta.Scale
		err = r.setTransitions(transitions.Floats)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	return r, nil
}
