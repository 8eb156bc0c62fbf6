package main

import (
	"errors"
	"slices"

	"persner"
	"persner/dataset"
	"persner/metrics"
)

// foldFlags make folds of corpora.
type foldFlags struct {
	Test  []string `sep:"none" placeholder:"CORPUS" help:"Test data. Give it once for all the corpora together, or once for each to make a fold of each pair."`
	Folds int      `short:"k" placeholder:"K" help:"Deal the sentences into K seeded folds."`
	Parts bool     `help:"Each corpus is one fold's test data, and the others are its training data."`
	readFlags
	Corpus []string `arg:""`
}

func (f *foldFlags) folds(s *session, seed uint64) ([]dataset.Fold, error) {
	if ways := min(len(f.Test), 1) + min(max(f.Folds, -f.Folds), 1); f.Parts && ways != 0 || !f.Parts && ways != 1 {
		return nil, errors.New("say what to test on with one of --test, --folds and --parts")
	}
	if len(f.Test) > 1 && len(f.Test) != len(f.Corpus) || f.Parts && len(f.Corpus) < 2 {
		return nil, errors.New("give one --test, or one for each corpus; --parts takes two corpora or more")
	}
	if err := f.checkUnmarked(f.Corpus, f.Test); err != nil {
		return nil, err
	}
	var corpora [][]dataset.Sentence
	for _, path := range slices.Concat(f.Corpus, f.Test) {
		sentences, err := f.read(s, path)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, sentences)
	}
	train, test := corpora[:len(f.Corpus)], corpora[len(f.Corpus):]
	if f.Folds != 0 {
		return dataset.Folds(slices.Concat(train...), f.Folds, seed)
	}
	if len(test) == 1 {
		train = [][]dataset.Sentence{slices.Concat(train...)}
	}
	folds := make([]dataset.Fold, len(train))
	for i := range folds {
		if f.Parts {
			folds[i] = dataset.Fold{Train: slices.Concat(slices.Concat(train[:i], train[i+1:])...), Test: train[i]}
		} else {
			folds[i] = dataset.Fold{Train: train[i], Test: test[i]}
		}
	}
	return folds, nil
}

type crossvalCommand struct {
	Dir string `placeholder:"FOLDER" help:"Keep models and results here, so that the same command skips what is finished."`
	scoreFlags
	architectureFlags
	foldFlags
}

func (c *crossvalCommand) Run(s *session) error {
	architecture, err := c.architecture(s)
	if err != nil {
		return err
	}
	folds, err := c.folds(s, c.Seed)
	if err != nil {
		return err
	}
	options := persner.CrossValidateOptions{Seed: c.Seed, Metrics: c.metrics(), Dir: c.Dir, Progress: s.progress}
	reports, err := persner.CrossValidate(s.ctx, architecture, folds, options)
	if err != nil {
		return err
	}
	summary, err := metrics.Summarize(reports...)
	if err != nil {
		return err
	}
	if c.JSON {
		return s.printJSON(map[string]any{"summary": summary, "folds": reports})
	}
	return summary.WriteTable(s.out)
}
