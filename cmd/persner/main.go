// Command persner finds named entities in Persian text, and trains and scores models that do.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"persner/active"
	"persner/internal/terminal"
)

type commands struct {
	Tag      tagCommand      `cmd:"" help:"Find the entities of raw text."`
	Train    trainCommand    `cmd:"" help:"Train a model and save it."`
	Eval     evalCommand     `cmd:"" help:"Score a model on a corpus."`
	Score    scoreCommand    `cmd:"" help:"Score a file whose last two columns are gold and predicted tags."`
	Convert  convertCommand  `cmd:"" help:"Write corpora in another format."`
	Crossval crossvalCommand `cmd:"" help:"Cross-validate an architecture."`
	Quantize quantizeCommand `cmd:"" help:"Write a model's int8 form."`
	Combine  combineCommand  `cmd:"" help:"Join models into one that is right more often, and takes as long as all."`
	Distill  distillCommand  `cmd:"" help:"Train a small model to imitate a large one."`
	Select   selectCommand   `cmd:"" help:"Choose the next batch of text to label."`
	Simulate simulateCommand `cmd:"" help:"Compare ways of choosing, on a corpus whose labels are known."`
	Pretrain pretrainCommand `cmd:"" help:"Train ULMFiT's language model on raw text."`
	Vectors  vectorsCommand  `cmd:"" help:"Train word vectors on raw text."`
}

// A session is what every command runs in.
type session struct {
	ctx      context.Context
	in       io.Reader
	out      *bufio.Writer // inert on a terminal
	terminal io.Writer     // standard output itself if it is a terminal, else nil
	*reporter
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) (status int) {
	s := &session{ctx: ctx, in: interruptible{ctx, in}, out: bufio.NewWriterSize(out, 1<<16), reporter: newReporter(errOut)}
	if isTerminal(out) {
		s.terminal, s.out = out, bufio.NewWriter(terminal.Writer(out))
	}
	helped := false
	parser := kong.Must(new(commands), kong.Name("persner"), kong.Writers(out, errOut), kong.Exit(func(int) { helped = true }),
		kong.Description("Named-entity recognition for Persian. A CORPUS is a file, a folder or an archive; - is standard input."),
		kong.Vars{"strategies": strings.Join(active.Names(), ",")}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		s.say("persner: %v; see persner --help", err)
		return 2
	}
	switch err := errors.Join(command.Run(s), s.out.Flush()); {
	case err == nil:
		s.endBar()
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		s.say("persner: interrupted")
		return 130
	default:
		s.say("persner: %v%s", err, flagAdvice(err))
		return 1
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// An interruptible reader lets an interrupt end a wait for standard input.
type interruptible struct {
	ctx    context.Context
	reader io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	var (
		n   int
		err error
	)
	own, done := make([]byte, len(p)), make(chan struct{})
	go func() {
		defer close(done)
		n, err = r.reader.Read(own)
	}()
	select {
	case <-done:
		return copy(p, own[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

func (s *session) printJSON(value any) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("writing JSON: %w", err)
	}
	return nil
}
