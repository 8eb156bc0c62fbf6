package main

import (
	"errors"
	"time"

	"persner"
	"persner/dataset"
	"persner/encoder"
)

// outputFlags are what train and distill share besides the architecture.
type outputFlags struct {
	runFlags
	Dev []string `sep:"none" placeholder:"CORPUS" help:"Chooses the best epoch. The default is a part of the training data."`
	readFlags
}

type runFlags struct {
	Out             string        `required:"" placeholder:"MODEL" help:"The file to write. After an interrupt, the same command carries on."`
	CheckpointEvery time.Duration `placeholder:"TIME" help:"The time between checkpoints, such as 5m."`
}

// trainOptions also checks that the output is none of the corpora or the other inputs.
func (f *outputFlags) trainOptions(s *session, seed uint64, corpora []string, others ...string) (persner.TrainOptions, error) {
	options := persner.TrainOptions{Seed: seed, Output: f.Out, CheckpointEvery: f.CheckpointEvery, Progress: s.progress}
	if err := f.checkUnmarked(corpora, f.Dev); err != nil {
		return options, err
	}
	if err := checkOutput(f.Out, corpora, f.Dev, others); err != nil {
		return options, err
	}
	var err error
	options.Dev, err = f.read(s, f.Dev...)
	return options, err
}

type trainCommand struct {
	outputFlags
	architectureFlags
	Corpus []string `arg:""`
}

func (c *trainCommand) Run(s *session) error {
	architecture, err := c.architecture(s)
	if err != nil {
		return err
	}
	options, err := c.trainOptions(s, c.Seed, c.Corpus, append(c.Gazetteer, c.From)...)
	if err != nil {
		return err
	}
	sentences, err := c.read(s, c.Corpus...)
	if err != nil {
		return err
	}
	if _, err = persner.Train(s.ctx, architecture, sentences, options); err == nil {
		s.say("saved %s", c.Out)
	}
	return err
}

type distillCommand struct {
	Teacher     string  `required:"" placeholder:"MODEL" help:"The model to imitate. Its int8 form answers sooner."`
	Temperature float64 `default:"2" help:"Softens the teacher's scores."`
	outputFlags
	architectureFlags `set:"arch=bert" set:"preset=student"` //nolint:staticcheck // kong reads every set
	Corpus            []string                               `arg:"" help:"Labelled corpora and raw text."`
}

func (c *distillCommand) Run(s *session) error {
	if c.Arch != "bert" && c.Preset == "student" {
		c.Preset = "default"
	}
	student, err := c.architecture(s)
	if err != nil {
		return err
	}
	options, err := c.trainOptions(s, c.Seed, c.Corpus, append(c.Gazetteer, c.From, c.Teacher)...)
	if err != nil {
		return err
	}
	var runner encoder.Backend
	if backend, err := c.backend(); err == nil {
		runner = backend.Runner()
	} else if !errors.Is(err, encoder.ErrNoBackend) { // a sparse student needs none
		return err
	}
	teacher, err := s.loadOn(runner, c.Teacher)
	if err != nil {
		return err
	}
	var sentences []dataset.Sentence
	if sentences, err = c.readPool(s, c.Corpus...); err != nil {
		return err
	}
	if _, err = persner.Distill(s.ctx, teacher, student, sentences, persner.DistillOptions{TrainOptions: options, Temperature: c.Temperature}); err == nil {
		s.say("saved %s", c.Out)
	}
	return err
}
