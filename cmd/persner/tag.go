package main

import (
	"fmt"
	"io"
	"os"

	"persner"
	"persner/render"
)

type tagCommand struct {
	modelFlag
	Format   *string  `enum:"jsonl,conll,html" help:"One of ${enum}. The default is coloured text on a terminal, and else jsonl."`
	Encoding string   `placeholder:"NAME" help:"The encoding, such as windows-1256, if it is not UTF-8 or UTF-16."`
	File     []string `arg:"" optional:"" help:"Raw text. The default is standard input."`
}

func (c *tagCommand) Run(s *session) error {
	for _, path := range c.File {
		if info, err := os.Stat(path); path != "-" && err != nil {
			return err
		} else if path != "-" && info.IsDir() {
			return fmt.Errorf("%s is a folder; name its files", path)
		}
	}
	if len(c.File) == 0 {
		c.File = []string{"-"}
	}
	model, err := s.load(c.Model)
	if err != nil {
		return err
	}
	out := c.writer(s)
	for _, path := range c.File {
		if err := c.tag(s, model, path, out); err != nil {
			return err
		}
	}
	return out.Close()
}

func (c *tagCommand) writer(s *session) render.Writer {
	switch {
	case c.Format != nil:
		return map[string]func(io.Writer) render.Writer{"jsonl": render.JSONL, "conll": render.CoNLL, "html": render.HTML}[*c.Format](s.out)
	case s.terminal != nil:
		return render.Terminal(s.terminal, os.Getenv("NO_COLOR") == "")
	}
	return render.JSONL(s.out)
}

func (c *tagCommand) tag(s *session, model *persner.Recognizer, path string, out render.Writer) error {
	file, err := s.open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for line, err := range model.RecognizeLines(s.ctx, answering{file, s}, c.Encoding) {
		if err != nil {
			return fmt.Errorf("%s: %w", shown(path), err)
		}
		if err := out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// An answering reader sends the results so far before it waits for more, so
// that another program can ask one line at a time.
type answering struct {
	io.Reader
	s *session
}

func (a answering) Read(p []byte) (int, error) {
	if err := a.s.out.Flush(); err != nil {
		return 0, fmt.Errorf("writing the results: %w", err)
	}
	return a.Reader.Read(p)
}

func shown(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}
