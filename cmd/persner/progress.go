package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"persner"
	"persner/internal/terminal"
)

// A reporter shows messages and progress on standard error: a bar on a
// terminal, and a line now and then in a log.
type reporter struct {
	w          io.Writer
	isTerminal bool

	stage          string
	first          int64 // the count when the stage began, which a resumed run does not have at 0
	began, printed time.Time
	bar            *progressbar.ProgressBar
}

func newReporter(w io.Writer) *reporter { return &reporter{w: w, isTerminal: isTerminal(w)} }

func (r *reporter) say(format string, args ...any) {
	if r.bar != nil {
		_ = r.bar.Clear()
	}
	fmt.Fprintln(r.w, terminal.Text(fmt.Sprintf(format, args...)))
}

func (r *reporter) endBar() {
	if r.bar != nil {
		_ = r.bar.Clear()
		r.bar = nil
	}
}

func (r *reporter) progress(p persner.Progress) {
	if p.Message != "" {
		r.say("%s", p.Message)
		return
	}
	now := time.Now()
	if p.Stage != r.stage {
		r.endBar()
		r.stage, r.first, r.began, r.printed = p.Stage, p.Done, now, now
	}
	interval := time.Minute
	if r.isTerminal {
		interval = 200 * time.Millisecond
	}
	switch {
	case p.Done == p.Total:
		r.endBar()
		r.stage = ""
	case now.Sub(r.printed) >= interval && p.Done > r.first:
		r.printed = now
		r.show(p, now.Sub(r.began))
	}
}

func (r *reporter) show(p persner.Progress, elapsed time.Duration) {
	parts := []string{terminal.Text(p.Stage)}
	if p.Loss != 0 {
		parts = append(parts, fmt.Sprintf("loss %.3f", p.Loss))
	}
	if p.Total > 0 {
		left := time.Duration(float64(elapsed) * float64(p.Total-p.Done) / float64(p.Done-r.first))
		parts = append(parts, left.Round(time.Second).String()+" left")
	}
	description := strings.Join(parts, ", ")
	if !r.isTerminal || p.Total <= 0 {
		if r.isTerminal {
			fmt.Fprintf(r.w, "%s: %d\x1b[K\r", description, p.Done)
		} else {
			r.say("%s (%d of %d)", description, p.Done, max(p.Total, p.Done))
		}
		return
	}
	if r.bar == nil {
		r.bar = progressbar.NewOptions64(p.Total, progressbar.OptionSetWriter(r.w), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionUseANSICodes(true))
	}
	r.bar.Describe(description)
	_ = r.bar.Set64(p.Done)
}
