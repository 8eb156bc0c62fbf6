package main

import (
	"errors"
	"iter"

	"persner/encoder/ulmfit"
	"persner/encoder/vectors"
	"persner/rawtext"
)

type textFlags struct {
	Encoding string   `placeholder:"NAME" help:"The encoding, such as windows-1256, if it is not UTF-8 or UTF-16."`
	Text     []string `arg:"" help:"Plain text, WikiExtractor's output or a MediaWiki dump, as files or folders, compressed or not."`
}

func (f *textFlags) sentences(s *session) iter.Seq2[[]string, error] {
	return rawtext.Sentences(rawtext.Options{Encoding: f.Encoding, Stdin: s.in}, f.Text...)
}

type pretrainCommand struct {
	runFlags
	Preset string `default:"default" enum:"default,paper" help:"The settings to start from: default, for a CPU; or paper, with PUNER's sizes."`
	From   string `placeholder:"MODEL" help:"A language model to tune on this text."`
	settingFlags
	backendFlags
	textFlags
}

func (c *pretrainCommand) Run(s *session) error {
	backend, err := c.backend()
	if err != nil {
		return err
	}
	p := ulmfit.NewPretraining(backend)
	switch {
	case c.From != "" && c.Preset == "paper":
		return errors.New("a model that is tuned keeps its sizes, so --from takes no --preset")
	case c.From != "":
		from, err := ulmfit.LoadLanguageModel(c.From)
		if err != nil {
			return err
		}
		p = ulmfit.Tuning(backend, from)
	case c.Preset == "paper":
		p = ulmfit.PaperPretraining(backend)
	}
	if err := errors.Join(c.apply(p, &p.Settings), checkOutput(c.Out, c.Text, []string{c.From})); err != nil {
		return err
	}
	options := ulmfit.RunOptions{Seed: c.Seed, Output: c.Out, CheckpointEvery: c.CheckpointEvery, Progress: s.progress}
	if _, err = ulmfit.Pretrain(s.ctx, p, c.sentences(s), options); err == nil {
		s.say("saved %s", c.Out)
	}
	return err
}

type vectorsCommand struct {
	Kind vectors.Kind      `default:"fasttext" enum:"cbow,skipgram,fasttext,glove,hpca" help:"One of ${enum}."`
	Out  string            `required:"" placeholder:"FILE" help:"The file to write: text if it ends in .txt or .vec, else binary. A further .gz compresses it."`
	Seed uint64            `default:"1" placeholder:"N" help:"Equal seeds give equal results with --set threads=1."`
	Set  map[string]string `mapsep:"," placeholder:"NAME=VALUE,…" help:"Any setting of docs/vectors.md, such as dim=300."`
	textFlags
}

func (c *vectorsCommand) Run(s *session) error {
	options := vectors.Options{Kind: c.Kind, Seed: c.Seed, Progress: s.progress}
	if err := errors.Join(set(&options, c.Set), vectors.CheckName(c.Out), checkOutput(c.Out, c.Text)); err != nil {
		return err
	}
	trained, err := vectors.Train(s.ctx, c.sentences(s), options)
	if err != nil {
		return err
	}
	if err = trained.Save(c.Out); err == nil {
		s.say("saved %s", c.Out)
	}
	return err
}
