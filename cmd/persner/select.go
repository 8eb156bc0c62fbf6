package main

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"persner"
	"persner/active"
	"persner/dataset"
	"persner/internal/atomicfile"
)

type selectCommand struct {
	Model     string         `default:"default" placeholder:"MODEL" help:"The model so far. The default is the embedded one; none takes a varied sample with no guesses."`
	Labelled  []string       `sep:"none" placeholder:"CORPUS" help:"What is labelled already, and any batch that is still out. None of it is offered again."`
	Strategy  *string        `enum:"${strategies}" placeholder:"S" help:"One of ${enum}. Unless given, it is diverse (whole sentences) in the first round, and then default (stretches)."`
	Words     int            `placeholder:"N" help:"The most words to ask for. With neither limit, 1000."`
	Sentences int            `placeholder:"N" help:"The most sentences to ask about."`
	To        dataset.Format `default:"labelstudio" enum:"labelstudio,doccano,conll" help:"One of ${enum}."`
	Out       string         `placeholder:"FILE" help:"Write the batch here, not to standard output."`
	Config    string         `placeholder:"FILE" help:"Also write Label Studio's labelling config."`
	Types     []string       `placeholder:"TYPE" help:"The types to label. The default is those of the model and of the labelled data."`
	Previous  string         `placeholder:"MODEL" help:"The model of the round before, to tell whether more labels still pay."`
	Seed      uint64         `default:"1" placeholder:"N" help:"For the strategies that draw at random."`
	readFlags
	Text []string `arg:"" help:"The pool: raw text, or corpora whose labels are ignored."`
}

const noModel = "none"

func (c *selectCommand) Run(s *session) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	options := active.SelectOptions{Budget: active.Budget{Sentences: c.Sentences, Words: c.Words}, Seed: c.Seed, Progress: s.progress}
	if options.Budget == (active.Budget{}) {
		options.Budget.Words = 1000
	}
	if c.Strategy != nil {
		if options.Strategy, err = active.Named(*c.Strategy); err != nil {
			return err
		}
	}
	reading := c.options(s)
	reading.Pool = true
	if options.Seen, err = c.readWith(s, reading, c.Labelled); err != nil {
		return err
	}
	var model *persner.Recognizer
	if c.Model != noModel {
		if model, err = s.load(c.Model); err != nil {
			return err
		}
	}
	config, err := c.config(model, options.Seen)
	if err != nil {
		return err
	}
	reading = c.poolOptions(s)
	queries, err := active.Select(s.ctx, model, active.StreamPool(dataset.StreamPaths(reading, c.Text...)), options)
	if s.summarize(reading.Summary); err != nil {
		return err
	}
	if len(queries) == 0 {
		return errors.New("nothing is left to offer: every sentence was seen before, or is longer than the budget")
	}
	if err := c.write(s, queries, config); err != nil || c.Previous == "" {
		return err
	}
	return c.advise(s, model)
}

func (c *selectCommand) check() error {
	if c.Previous != "" && (c.Model == noModel || slices.Contains(c.Text, "-")) {
		return errors.New("--previous needs a model, and a pool that can be read twice")
	}
	if c.Out != "" && c.Out == c.Config {
		return errors.New("--out and --config name the same file")
	}
	for _, path := range []string{c.Out, c.Config} {
		if path != "" {
			if err := checkOutput(path, c.Text, c.Labelled, []string{c.Model, c.Previous}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *selectCommand) config(model *persner.Recognizer, labelled []dataset.Sentence) (string, error) {
	if c.Config == "" {
		return "", nil
	}
	types := slices.Clone(c.Types)
	if len(types) == 0 {
		if model != nil {
			types = model.TagSet().Types()
		}
		for _, count := range dataset.Count(labelled).Types {
			types = append(types, count.Type)
		}
	}
	if len(types) == 0 {
		return "", errors.New("--config needs --types when there is no model and nothing is labelled")
	}
	return dataset.LabelStudioConfig(types...)
}

func (c *selectCommand) write(s *session, queries []active.Query, config string) error {
	tasks, asked, shown := make([]dataset.Task, len(queries)), 0, 0
	for i, q := range queries {
		tasks[i], asked, shown = q.Task(), asked+q.End-q.Start, shown+len(q.Words)
		// A tool knows a type by the spelling of its config.
		kept, err := dataset.MapTypes([]dataset.Sentence{tasks[i].Sentence}, respelling(c.Types), c.Types)
		if err != nil {
			return err
		}
		tasks[i].Sentence = kept[0]
	}
	write := func(w io.Writer) error { return dataset.WriteTasks(w, c.To, tasks) }
	var err error
	if c.Out == "" {
		err = write(s.out)
	} else {
		err = atomicfile.Write(c.Out, write)
	}
	if err == nil && c.Config != "" {
		err = atomicfile.Write(c.Config, func(w io.Writer) error {
			_, err := io.WriteString(w, config)
			return err
		})
	}
	if err == nil {
		s.say("%s: %d words to label in %d sentences, with %d more as context", cmp.Or(c.Out, "the batch"), asked, len(queries), shown-asked)
	}
	return err
}

func respelling(types []string) map[string]string {
	names := map[string]string{}
	for _, name := range types {
		names[name] = name
	}
	return names
}

func (c *selectCommand) advise(s *session, model *persner.Recognizer) error {
	previous, err := s.load(c.Previous)
	if err != nil {
		return err
	}
	agreement, err := active.Agreement(s.ctx, previous, model, active.StreamPool(dataset.StreamPaths(c.poolOptions(s), c.Text...)))
	if err != nil {
		return err
	}
	advice := "more labels still pay"
	if agreement >= active.Settled {
		advice = "the last batch changed little"
	}
	s.say("the two models agree to an F1 of %.1f: %s", agreement, advice)
	return nil
}
