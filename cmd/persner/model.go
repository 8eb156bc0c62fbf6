package main

import (
	"persner"
	"persner/encoder"
)

// embeddedName stands for the embedded model wherever a model is named.
const embeddedName = "default"

type modelFlag struct {
	Model string `default:"default" placeholder:"MODEL" help:"A model file, or a Hugging Face checkpoint's folder or name. The default is the embedded model."`
}

func (s *session) load(model string) (*persner.Recognizer, error) { return s.loadOn(nil, model) }

func (s *session) loadOn(backend encoder.Backend, model string) (*persner.Recognizer, error) {
	if model == embeddedName {
		return persner.Default()
	}
	return persner.LoadWith(s.ctx, model, persner.LoadOptions{Backend: backend, Progress: s.progress})
}
