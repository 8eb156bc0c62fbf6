package dataset

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/encoding"

	"persner/internal/textfile"
)

// A reader is the state of one pass over a corpus. Bytes flow through
//
//	files.go → text.go → rows.go, rawtext.go or json.go
//
// and those parsers hand each sentence to emit and each fault to fault.
type reader struct {
	opts     ReadOptions
	encoding encoding.Encoding
	parse    func(*reader, *text) error
	yield    func(Sentence) bool
	summary  *Summary

	tags    tagReader
	spans   []Span
	scratch []string
	arena   arena
	broken  BrokenError
	// seen counts sentences, broken ones included; kept counts those passed on.
	seen, kept int
	// unannotated counts the sentences of tasks that nobody annotated.
	unannotated int
	// doccanoTasks maps digests of the path's tasks to those of their tags.
	doccanoTasks map[digest]digest
	stopped      bool
}

// errStopped unwinds the parsers when the caller's loop ends early.
var errStopped = errors.New("stopped")

func newReader(opts ReadOptions, parse func(*reader, *text) error) (*reader, error) {
	opts.Pool = opts.Pool || opts.RawText
	r := &reader{opts: opts, parse: parse, summary: opts.Summary}
	if r.summary == nil {
		r.summary = new(Summary)
	}
	if opts.WordColumn < 0 || opts.TagColumn < 0 || opts.WordColumn == opts.TagColumn && opts.TagColumn > 0 {
		return nil, fmt.Errorf("%w: give two different columns for words and tags, counted from 1", ErrColumns)
	}
	var err error
	if r.encoding, err = textfile.Encoding(opts.Encoding); err != nil {
		return nil, err
	}
	for _, name := range opts.Unmarked {
		if err := checkType(name); err != nil {
			return nil, err
		}
	}
	return r, r.tags.init(opts.Types, opts.TagNames)
}

// readAll reads each path, and requires sentences of each.
func (r *reader) readAll(paths []string, read func(r *reader, path string) error) error {
	if len(paths) == 0 {
		return fmt.Errorf("%w: name a file, a folder or an archive", ErrEmpty)
	}
	for _, path := range paths {
		r.seen, r.unannotated, r.doccanoTasks = 0, 0, map[digest]digest{}
		if err := read(r, path); err != nil {
			return err
		}
		if r.seen == 0 {
			return &ParseError{File: path, Err: fmt.Errorf("%w: it is empty; give a corpus with a word and its tag on each line", ErrEmpty)}
		}
		if r.unannotated == r.seen && !r.opts.Pool {
			return &ParseError{File: path, Err: fmt.Errorf("%w: no task has an annotation; submit some, then export again", ErrNoLabels)}
		}
	}
	if r.broken.Lines > 0 && (!r.opts.SkipBroken || r.kept == 0) {
		return &r.broken
	}
	r.summary.Skipped += r.broken.Sentences
	r.summary.BrokenLines += r.broken.Lines
	return nil
}

// parseCorpus picks the parser for a file.
func (r *reader) parseCorpus(t *text) error {
	if r.opts.RawText {
		return r.parseRawText(t)
	}
	if isJSON(t) {
		return r.parseJSON(t)
	}
	return r.parseColumns(t)
}

// emit passes on a sentence whose tags come from r.tags, in any scheme.
func (r *reader) emit(s Sentence) error {
	switch {
	case hasLabel(s.Tags):
		r.spans = AppendSpans(r.spans[:0], s.Tags)
		IOB2.respell(s.Tags, r.spans, r.tags.join)
	case r.opts.Pool:
		s.Tags = nil
	default:
		s.Tags = s.tagsOrUnlabelled()
	}
	for _, name := range r.opts.Unmarked {
		if !slices.ContainsFunc(s.Unmarked, func(other string) bool { return sameType(name, other) }) {
			s.Unmarked = append(s.Unmarked, name)
		}
	}
	if r.stopped = r.admit() && !r.yield(s); r.stopped {
		return errStopped
	}
	return nil
}

func (r *reader) emitAll(sentences []Sentence) error {
	for _, s := range sentences {
		if err := r.emit(s); err != nil {
			return err
		}
	}
	return nil
}

// admit counts a sound sentence, and says whether to pass it on: not once the
// read has failed.
func (r *reader) admit() bool {
	r.seen++
	if r.broken.Lines > 0 && !r.opts.SkipBroken {
		return false
	}
	r.kept++
	return true
}

// fault notes a broken line. It returns an error if reading cannot go on, because
// the fault is in the whole file or skipping it would not be what anyone wants.
func (r *reader) fault(at ParseError, cause error) error {
	at.Err = cause
	for _, fatal := range []error{ErrLimit, ErrNumberedTags, ErrEncoding} {
		if errors.Is(cause, fatal) {
			return &at
		}
	}
	r.broken.Lines++
	if len(r.broken.First) < brokenLinesShown {
		r.broken.First = append(r.broken.First, &at)
	}
	return nil
}

// drop counts a sentence that had a fault.
func (r *reader) drop() {
	r.seen++
	r.broken.Sentences++
}

// An arena cuts small slices from large ones, so that a sentence costs no
// allocation of its own.
type arena struct {
	free []string
	size int
}

// clone returns a copy of s that cannot grow into its neighbours.
func (a *arena) clone(s []string) []string {
	const largestBlock = 4096
	if len(s) > len(a.free) {
		a.size = min(2*a.size+64, largestBlock)
		a.free = make([]string, max(a.size, len(s)))
	}
	part := a.free[:len(s):len(s)]
	a.free = a.free[len(s):]
	copy(part, s)
	return part
}
