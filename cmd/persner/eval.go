package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"persner"
	"persner/dataset"
	"persner/internal/atomicfile"
	"persner/metrics"
)

// scoreFlags say how to score and how to show it.
type scoreFlags struct {
	JSON   bool     `help:"Print JSON."`
	Strict bool     `help:"Count only well-formed entities."`
	WithO  bool     `name:"with-o" help:"Count O as one more tag at word level."`
	Types  []string `placeholder:"TYPE" help:"Score only these types."`
}

func (f *scoreFlags) metrics() metrics.Options {
	return metrics.Options{Strict: f.Strict, IncludeOutside: f.WithO, Types: f.Types}
}

type reportFlags struct {
	scoreFlags
	Confusion bool `help:"Also print the confusion matrix."`
}

func (f *reportFlags) print(s *session, report *metrics.Report) error {
	var present []string
	for _, class := range report.Phrase.Types {
		present = append(present, class.Name)
	}
	s.mentionAbsent("--types", f.Types, present)
	if f.JSON {
		return s.printJSON(report)
	}
	if err := report.WriteTable(s.out); err != nil || !f.Confusion {
		return err
	}
	if err := s.out.WriteByte('\n'); err != nil {
		return err
	}
	return report.Confusion.WriteTable(s.out)
}

type evalCommand struct {
	modelFlag
	Predictions string `placeholder:"FILE" help:"Write word, gold and predicted tag here."`
	reportFlags
	readFlags
	Corpus []string `arg:""`
}

func (c *evalCommand) Run(s *session) error {
	if err := c.checkUnmarked(c.Corpus); err != nil {
		return err
	}
	if c.Predictions != "" {
		if err := checkOutput(c.Predictions, c.Corpus, []string{c.Model}); err != nil {
			return err
		}
	}
	sentences, err := c.read(s, c.Corpus...)
	if err != nil {
		return err
	}
	model, err := s.load(c.Model)
	if err != nil {
		return err
	}
	corpusTags, err := dataset.TagSetOf(sentences)
	if err != nil {
		return err
	}
	c.mentionTypes(s, "corpus", corpusTags, model.TagSet())
	c.mentionTypes(s, "model", model.TagSet(), corpusTags)
	report, predicted, err := model.Evaluate(s.ctx, sentences, persner.EvaluateOptions{Options: c.metrics(), Progress: s.progress})
	if err != nil {
		return err
	}
	if c.Predictions != "" {
		err := atomicfile.Write(c.Predictions, func(w io.Writer) error { return dataset.WritePredictions(w, sentences, predicted) })
		if err != nil {
			return err
		}
	}
	return c.print(s, report)
}

// mentionTypes names the scored types that one side has and the other lacks.
func (c *evalCommand) mentionTypes(s *session, side string, own, other *dataset.TagSet) {
	only := slices.DeleteFunc(own.Types(), func(name string) bool {
		_, shared := other.Index("B-" + name)
		return shared || len(c.Types) > 0 && !hasType(c.Types, name)
	})
	if len(only) > 0 {
		s.say("only the %s has the types %s; --map renames the corpus's, and --types chooses which to score", side, strings.Join(only, ", "))
	}
}

type scoreCommand struct {
	reportFlags
	Encoding   string `placeholder:"NAME" help:"The encoding, if it is not UTF-8 or UTF-16."`
	SkipBroken bool   `help:"Leave out sentences with a broken line, and say how many."`
	File       string `arg:"" help:"- is standard input."`
}

func (c *scoreCommand) Run(s *session) error {
	file, err := s.open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	options := dataset.ReadOptions{Encoding: c.Encoding, SkipBroken: c.SkipBroken, Summary: new(dataset.Summary)}
	tags, err := dataset.ReadPredictions(file, shown(c.File), options)
	if err != nil {
		return err
	}
	s.summarize(options.Summary)
	report, err := metrics.Evaluate(tags.Gold, tags.Predicted, c.metrics())
	if err != nil {
		return err
	}
	return c.print(s, report)
}

func (s *session) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(s.in), nil
	}
	return os.Open(path)
}
