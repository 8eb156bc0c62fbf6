package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"persner/encoder"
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
		if settings.Epochs = *f.Epochs; settings.Epochs < 1 {
			return errors.New("--epochs must be 1 or more")
		}
	}
	if f.BatchSize != nil {
		settings.BatchSize = *f.BatchSize
	}
	if f.Rate != nil {
		settings.Rate = *f.Rate
	}
	if err := set(architecture, f.Set); err != nil {
		return err
	}
	return settings.Validate()
}

// set changes the fields of a struct by their names in JSON.
func set(fields any, values map[string]string) error {
	for name, value := range values {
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
		if err := decoder.Decode(fields); err != nil {
			return fmt.Errorf("--set %s=%s: there is no such setting here, or it takes another kind of value", name, value)
		}
	}
	return nil
}
