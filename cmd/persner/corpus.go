package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"persner/dataset"
)

// readFlags settle what a corpus cannot say for itself.
type readFlags struct {
	Encoding     string            `group:"Reading" placeholder:"NAME" help:"The encoding, such as windows-1256, if it is not UTF-8 or UTF-16."`
	TagNames     []string          `group:"Reading" placeholder:"TAG" help:"The names of numbered tags, from 0."`
	CorpusTypes  []string          `group:"Reading" placeholder:"TYPE" help:"The corpus's types. Any other is then a broken line."`
	WordColumn   int               `group:"Reading" placeholder:"N" help:"The column of the words, from 1."`
	TagColumn    int               `group:"Reading" placeholder:"N" help:"The column of the tags, from 1."`
	RawText      bool              `group:"Reading" help:"Where text without labels is taken, read every such file as running text, whatever it looks like."`
	SkipBroken   bool              `group:"Reading" help:"Leave out sentences with a broken line, and say how many."`
	WidenSpans   bool              `group:"Reading" help:"Extend an annotated span that cuts a word to the whole word."`
	PreferLatest bool              `group:"Reading" help:"Where a task's annotations differ, take the newest."`
	Map          map[string]string `group:"Reading" mapsep:"," placeholder:"FROM=TO,…" help:"Rename the corpus's types, such as pers=PER. TO may be O."`
	Unmarked     map[string]string `group:"Reading" mapsep:"none" placeholder:"CORPUS=TYPE,…" help:"Types that a corpus does not mark, so that its O may hide one."`
}

func (f *readFlags) options(s *session) dataset.ReadOptions {
	return dataset.ReadOptions{
		Encoding: f.Encoding, TagNames: f.TagNames, Types: f.CorpusTypes, WordColumn: f.WordColumn, TagColumn: f.TagColumn,
		SkipBroken: f.SkipBroken, WidenSpans: f.WidenSpans, PreferLatest: f.PreferLatest, Stdin: s.in, Summary: new(dataset.Summary),
	}
}

func (f *readFlags) read(s *session, paths ...string) ([]dataset.Sentence, error) {
	return f.readWith(s, f.options(s), paths)
}

// readPool also takes text without labels.
func (f *readFlags) readPool(s *session, paths ...string) ([]dataset.Sentence, error) {
	return f.readWith(s, f.poolOptions(s), paths)
}

func (f *readFlags) poolOptions(s *session) dataset.ReadOptions {
	options := f.options(s)
	options.Pool, options.RawText = true, f.RawText
	return options
}

func (f *readFlags) readWith(s *session, options dataset.ReadOptions, paths []string) (sentences []dataset.Sentence, err error) {
	// Corpora are read together, so that all broken lines are reported in one go, unless they differ in what they mark.
	for len(paths) > 0 {
		unmarked := f.Unmarked[paths[0]]
		n := slices.IndexFunc(paths, func(path string) bool { return f.Unmarked[path] != unmarked })
		if n < 0 {
			n = len(paths)
		}
		options.Unmarked = strings.FieldsFunc(unmarked, func(r rune) bool { return r == ',' })
		part, err := dataset.ReadPaths(options, paths[:n]...)
		if err != nil {
			return nil, err
		}
		sentences, paths = append(sentences, part...), paths[n:]
	}
	s.summarize(options.Summary)
	if len(f.Map) == 0 || len(sentences) == 0 {
		return sentences, nil
	}
	var present []string
	for _, count := range dataset.Count(sentences).Types {
		present = append(present, count.Type)
	}
	s.mentionAbsent("--map", slices.Sorted(maps.Keys(f.Map)), present)
	return dataset.MapTypes(sentences, f.Map, nil)
}

// mentionAbsent names the types of a flag that occur nowhere, since they may be mistyped.
func (s *session) mentionAbsent(flag string, named, present []string) {
	absent := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return hasType(present, name) })
	if len(absent) > 0 {
		s.say("%s names %s, of which there is none here", flag, strings.Join(absent, ", "))
	}
}

func hasType(types []string, name string) bool {
	return slices.ContainsFunc(types, func(other string) bool { return dataset.TypeKey(other) == dataset.TypeKey(name) })
}

// checkUnmarked catches a mistyped path, which would otherwise change a result silently.
func (f *readFlags) checkUnmarked(paths ...[]string) error {
	for path := range f.Unmarked {
		if !slices.Contains(slices.Concat(paths...), path) {
			return fmt.Errorf("--unmarked names %s, which is not one of the corpora as they were typed", path)
		}
	}
	return nil
}

func (s *session) summarize(summary *dataset.Summary) {
	if text := summary.String(); text != "" {
		s.say("%s", text)
	}
}

// flagAdvice names the flags that answer an error.
func flagAdvice(err error) (advice string) {
	for _, answer := range []struct {
		cause error
		flag  string
	}{
		{dataset.ErrEncoding, "--encoding NAME"}, {dataset.ErrNumberedTags, "--tag-names O,B-PER,…"},
		{dataset.ErrUnknownType, "--corpus-types TYPE,…"}, {dataset.ErrColumns, "--word-column N and --tag-column N, or --raw-text"},
		{dataset.ErrCutWord, "--widen-spans"}, {dataset.ErrDisagreement, "--prefer-latest"},
	} {
		if errors.Is(err, answer.cause) {
			advice += "\nThe flag for that is " + answer.flag + "."
		}
	}
	if _, broken := errors.AsType[*dataset.BrokenError](err); broken {
		advice += "\nMend those lines, or leave their sentences out with --skip-broken."
	}
	return advice
}

type convertCommand struct {
	To     dataset.Format `required:"" enum:"conll,jsonl,labelstudio,doccano" help:"One of ${enum}."`
	Scheme string         `default:"iob2" enum:"iob1,iob2,bioes,bilou" help:"The tags of conll: one of ${enum}."`
	Pool   bool           `help:"Also take text without labels."`
	readFlags
	Corpus []string `arg:""`
}

func (c *convertCommand) Run(s *session) error {
	options := c.options(s)
	if c.Pool || c.RawText {
		options = c.poolOptions(s)
	}
	sentences, err := c.readWith(s, options, c.Corpus)
	if err != nil {
		return err
	}
	scheme, err := dataset.ParseScheme(c.Scheme)
	switch {
	case err != nil:
		return err
	case scheme == dataset.IOB2:
		return dataset.Write(s.out, c.To, sentences)
	case c.To != dataset.CoNLL:
		return errors.New("--scheme goes with --to conll")
	}
	return dataset.WriteColumns(s.out, scheme, sentences)
}
