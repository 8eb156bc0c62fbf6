package dataset

import (
	"errors"
	"io"

	"persner/internal/archive"
)

func (r *reader) files() *archive.Walker {
	return &archive.Walker{
		Stdin: r.opts.Stdin, Blame: inFile, Member: r.noteIgnored,
		Visit: func(name string, content io.Reader) error { return r.parse(r, newText(content, name, r.encoding)) },
	}
}

// noteIgnored lists a file of a folder or an archive that gives no sentences.
func (r *reader) noteIgnored(name string, read func() error) error {
	before := r.seen + r.summary.Repeated
	err := read()
	if err == nil && r.seen+r.summary.Repeated == before {
		r.summary.Ignored = append(r.summary.Ignored, name)
	}
	return err
}

// inFile names the file in an error, unless it is named already.
func inFile(name string, err error) error {
	if _, ok := errors.AsType[*ParseError](err); ok || err == nil {
		return err
	}
	return &ParseError{File: name, Err: archive.Explain(err)}
}
