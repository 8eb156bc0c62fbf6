package dataset

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"persner/internal/archive"
	"persner/internal/textfile"
)

// Causes that a caller can test for with [errors.Is], each with the field of
// [ReadOptions] that answers it.
var (
	ErrEncoding     = textfile.ErrEncoding                   // Encoding
	ErrNumberedTags = errors.New("the tags are numbers")     // TagNames
	ErrUnknownType  = errors.New("unexpected type")          // Types
	ErrColumns      = errors.New("the columns are unclear")  // WordColumn, TagColumn, RawText
	ErrNoLabels     = errors.New("no labels")                // Pool
	ErrCutWord      = errors.New("a span cuts a word")       // WidenSpans
	ErrDisagreement = errors.New("the annotations disagree") // PreferLatest
	ErrEmpty        = errors.New("no sentences")
	ErrLimit        = archive.ErrLimit
)

// A ParseError is a fault at one place in a corpus.
type ParseError struct {
	File   string // for a file in an archive, the two names joined by a slash
	Line   int    // from 1; 0 if the fault is the whole file's
	Record int    // from 1 in a JSON array, which may be all on one line; else 0
	Err    error
}

func (e *ParseError) Error() string {
	place := printable(e.File)
	if e.Line > 0 {
		place += fmt.Sprintf(": line %d", e.Line)
	}
	if e.Record > 0 {
		place += fmt.Sprintf(", record %d", e.Record)
	}
	return place + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *ParseError) Unwrap() error { return e.Err }

// A BrokenError lists faults that each spoil only their own sentence.
// [ReadOptions.SkipBroken] leaves those sentences out instead.
type BrokenError struct {
	Lines     int           // broken lines and records
	Sentences int           // the sentences that hold them
	First     []*ParseError // the first few
}

const brokenLinesShown = 5

func (e *BrokenError) Error() string {
	if e.Lines == 1 && len(e.First) == 1 {
		return e.First[0].Error()
	}
	var message strings.Builder
	fmt.Fprintf(&message, "%s in %s; correct them, or skip those sentences:",
		plural(e.Lines, "broken line"), plural(e.Sentences, "sentence"))
	for _, fault := range e.First {
		fmt.Fprintf(&message, "\n  %v", fault)
	}
	if more := e.Lines - len(e.First); more > 0 {
		fmt.Fprintf(&message, "\n  and %d more", more)
	}
	return message.String()
}

// Unwrap returns the first few faults.
func (e *BrokenError) Unwrap() []error {
	faults := make([]error, len(e.First))
	for i, fault := range e.First {
		faults[i] = fault
	}
	return faults
}

// quote shows a short piece of input in a message, with controls escaped.
func quote(s string) string {
	const shown = 40
	if utf8.RuneCountInString(s) > shown {
		return fmt.Sprintf("%.*q…", shown, s)
	}
	return strconv.Quote(s)
}

// printable quotes a name only if it could steer a terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, isUnprintable) {
		return strconv.Quote(name)
	}
	return name
}

// isUnprintable lets ZWNJ through, as Persian spelling needs it.
func isUnprintable(r rune) bool { return r == utf8.RuneError || !strconv.IsPrint(r) && r != '\u200c' }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
