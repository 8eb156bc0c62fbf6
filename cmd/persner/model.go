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

type quantizeCommand struct {
	Out   string `required:"" placeholder:"MODEL" help:"The file to write."`
	Model string `arg:"" help:"A model file, or a Hugging Face checkpoint's folder or name."`
}

func (c *quantizeCommand) Run(s *session) error {
	if err := checkOutput(c.Out, []string{c.Model}); err != nil {
		return err
	}
	model, err := s.load(c.Model)
	if err != nil {
		return err
	}
	if model, err = model.Quantize(); err != nil {
		return err
	}
	return model.Save(c.Out)
}

type combineCommand struct {
	Out   string   `required:"" placeholder:"MODEL" help:"The file to write."`
	Model []string `arg:"" help:"Two or more models with the same entity types."`
}

func (c *combineCommand) Run(s *session) (err error) {
	if err := checkOutput(c.Out, c.Model); err != nil {
		return err
	}
	models := make([]*persner.Recognizer, len(c.Model))
	for i, name := range c.Model {
		if models[i], err = s.load(name); err != nil {
			return err
		}
	}
	combined, err := persner.Combine(models...)
	if err != nil {
		return err
	}
	return combined.Save(c.Out)
}
