package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"persner"
	"persner/encoder"
	"persner/encoder/bert"
	"persner/encoder/sparse"
	"persner/encoder/torch"
)

// backendFlags choose where libtorch trains.
type backendFlags struct {
	Device  string `group:"Training" placeholder:"NAME" help:"cpu, cuda or cuda:N. The default is CUDA if libtorch has it."`
	Float32 bool   `group:"Training" name:"float32" help:"Train in float32 even where the hardware has bfloat16."`
}

func (f *backendFlags) backend() (encoder.TrainingBackend, error) {
	return torch.New(torch.Options{Device: f.Device, Float32: f.Float32})
}

// settingFlags change an architecture's settings.
type settingFlags struct {
	Seed      uint64            `group:"Training" default:"1" placeholder:"N" help:"Equal seeds give equal results."`
	Epochs    *int              `group:"Training" placeholder:"N" help:"Exactly so many passes over the data."`
	BatchSize *int              `group:"Training" placeholder:"N" help:"Sentences in a step."`
	Rate      *float64          `group:"Training" placeholder:"R" help:"The highest learning rate."`
	Set       map[string]string `group:"Training" mapsep:"," placeholder:"NAME=VALUE,…" help:"Any other setting of docs/training.md, such as crf_rate=0.01."`
}

// apply changes settings, which lie within architecture.
func (f *settingFlags) apply(architecture any, settings *encoder.Settings) error {
	if f.Epochs != nil {
		settings.Epochs, settings.MinSteps = *f.Epochs, 0
	}
	if f.BatchSize != nil {
		settings.BatchSize = *f.BatchSize
	}
	if f.Rate != nil {
		settings.Rate = *f.Rate
	}
	for name, value := range f.Set {
		var typed any = value
		if json.Valid([]byte(value)) {
			typed = json.RawMessage(value)
		}
		object, err := json.Marshal(map[string]any{name: typed})
		if err != nil {
			return err
		}
		decoder := json.NewDecoder(bytes.NewReader(object))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(architecture); err != nil {
			return fmt.Errorf("--set %s=%s: this architecture has no such setting, or it takes another kind of value", name, value)
		}
	}
	return settings.Validate()
}

// architectureFlags say what to train.
type architectureFlags struct {
	Arch      string   `group:"Training" default:"${arch=sparse}" enum:"sparse,bert" help:"One of ${enum}."`
	Preset    string   `group:"Training" default:"${preset=default}" enum:"default,paper,student" help:"The settings to start from: default; paper, as published; or student, a small bert."`
	From      string   `group:"Training" placeholder:"NAME_OR_PATH" help:"What to start from: a checkpoint or a model for bert, a language model for ulmfit, word vectors for bilstm."`
	Gazetteer []string `group:"Training" sep:"none" placeholder:"FILE" help:"A list of names, one a line, for sparse features. Repeat it for each kind."`
	Softmax   bool     `group:"Training" help:"Tag each word alone, with no CRF."`
	settingFlags
	backendFlags
}

func (f *architectureFlags) architecture(s *session) (architecture encoder.Architecture, err error) {
	switch f.Arch {
	case "bert":
		architecture, err = f.bert(s)
	default:
		architecture, err = f.linear(s)
	}
	if err != nil {
		return nil, err
	}
	settings := architecture.Training()
	settings.Softmax = settings.Softmax || f.Softmax
	return architecture, f.apply(architecture, settings)
}

func (f *architectureFlags) linear(s *session) (encoder.Architecture, error) {
	if f.From != "" || f.Preset != "default" {
		return nil, fmt.Errorf("--arch %s takes no --from and no --preset", f.Arch)
	}
	a := sparse.New()
	for _, path := range f.Gazetteer {
		file, err := s.open(path)
		if err != nil {
			return nil, err
		}
		names, err := sparse.ReadGazetteer(file)
		if file.Close(); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		a.Gazetteers = append(a.Gazetteers, names)
	}
	return a, nil
}

// neural returns the back end, after checking the flags that no network takes.
func (f *architectureFlags) neural() (encoder.TrainingBackend, error) {
	if len(f.Gazetteer) > 0 || f.Preset == "student" && f.Arch != "bert" {
		return nil, fmt.Errorf("--gazetteer is for the sparse features, and --preset student for bert")
	}
	return f.backend()
}

func (f *architectureFlags) bert(s *session) (encoder.Architecture, error) {
	backend, err := f.neural()
	if err != nil {
		return nil, err
	}
	presets := map[string]func(encoder.TrainingBackend) *bert.Architecture{"default": bert.New, "paper": bert.Paper, "student": bert.Student}
	a := presets[f.Preset](backend)
	if f.From != "" {
		a.From = f.From
	}
	if info, err := os.Stat(f.From); err == nil && !info.IsDir() || f.From == embeddedName {
		base, err := s.load(f.From)
		if err != nil {
			return nil, err
		}
		a.Base = base.Encoder()
	}
	return a, nil
}

// embeddedName stands for the embedded model wherever a model is named.
const embeddedName = "default"

func (s *session) load(model string) (*persner.Recognizer, error) {
	if model == embeddedName {
		return persner.Default()
	}
	return persner.LoadWith(s.ctx, model, persner.LoadOptions{Progress: s.progress})
}
