// Package archive finds the files in folders, archives and compressed streams.
package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// A Walker hands each file's bytes to Visit.
type Walker struct {
	Visit func(name string, content io.Reader) error
	// Blame names the file in an error. It also gets nil, and errors that it has named already.
	Blame func(name string, err error) error
	// Member, if set, goes around the reading of each file of a folder or an archive, but for hidden ones.
	Member func(name string, read func() error) error
	// Stdin, if set, is what the path "-" reads.
	Stdin io.Reader
}

// ErrLimit is the cause of an error about input that is too large.
var ErrLimit = errors.New("over a limit")

const (
	// An archive may expand to freeExpansion plus maxExpansion times its own
	// size. Corpora expand about five times.
	freeExpansion = 16 << 20
	maxExpansion  = 100
	// maxNesting counts containers: a gzip file in a tar.gz lies in three.
	maxNesting = 4
	// maxZipInMemory bounds a zip file that arrives as a stream. Its index is at
	// its end, so it is held whole.
	maxZipInMemory = 1 << 30
)

var (
	errExpansion = fmt.Errorf("%w: the archive expands to more than %d times its size; unpack it yourself if you trust it", ErrLimit, maxExpansion)
	errNesting   = fmt.Errorf("%w: archives are nested more than %d deep; unpack the outer ones", ErrLimit, maxNesting)
	errLargeZip  = fmt.Errorf("%w: a zip stream has more than %d GiB; read it from a file of its own", ErrLimit, maxZipInMemory>>30)
)

type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

// InFile is a Walker's Blame that puts the name before the message.
func InFile(name string, err error) error {
	if _, ok := errors.AsType[fileError](err); ok || err == nil {
		return err
	}
	return fileError{fmt.Errorf("%s: %w", name, Explain(err))}
}

// Explain words an error of reading for a message that names the file itself.
func Explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w: the file is cut short; get it again", err)
	}
	return err
}
