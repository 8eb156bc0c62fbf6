// Package atomicfile replaces a file all at once: whatever befalls the
// writer, the path holds either the earlier content or the new, whole.
//
// The new content goes to a temporary file in the same folder, which is synced
// and then renamed. A replaced file keeps its permissions, and a new one gets
// those of os.Create. A symbolic link stays, and its target is replaced.
// Devices, pipes and /dev/stdout cannot be replaced, and are written in place.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Write replaces the file at path with what write produces. The writer that it
// passes is buffered. Of concurrent writers to one path, the last to end wins.
func Write(path string, write func(io.Writer) error) error {
	t, err := locate(path)
	switch {
	case err != nil:
		return blame(path, cause(err))
	case t.stream:
		return blame(path, writeInPlace(t, write))
	}
	return blame(path, replace(t, write))
}

// Check reports whether Write could write to path, so that long work need not
// start in vain. It leaves every file as it was.
func Check(path string) error {
	t, err := locate(path)
	// A stream is not tried: opening a pipe would block, and closing it would end its reader.
	if err != nil || t.stream {
		return blame(path, cause(err))
	}
	// Only trying tells: access lists and read-only mounts do not show in a mode.
	temp, err := createTemp(t)
	if err == nil {
		discard(temp)
	}
	return blame(path, cause(err))
}

// IsStream reports whether path is written in place, so that no file can lie beside it.
func IsStream(path string) bool {
	t, err := locate(path)
	return err == nil && t.stream
}

func replace(t target, write func(io.Writer) error) error {
	removeAbandoned(t.dir())
	temp, err := createTemp(t)
	if err != nil {
		return cause(err)
	}
	defer discard(temp) // finds nothing to remove after the rename
	if err := writeBuffered(temp, write); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return cause(err)
	}
	return cause(install(temp, t))
}

func writeInPlace(t target, write func(io.Writer) error) error {
	// Opened anew, a redirected stream would get a position of its own, and the
	// program's other output would overwrite ours.
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := standard.Stat(); err == nil && os.SameFile(info, t.existing) {
			return writeBuffered(standard, write)
		}
	}
	flags := os.O_WRONLY
	if t.existing.Mode().IsRegular() {
		flags |= os.O_APPEND
	}
	f, err := os.OpenFile(t.path, flags, 0)
	if err != nil {
		return cause(err)
	}
	return errors.Join(writeBuffered(f, write), f.Close())
}

func writeBuffered(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(anonymousWriter{f}, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush() // also reports a failed write that the callback ignored
}

// anonymousWriter keeps the temporary file's name out of errors.
type anonymousWriter struct{ f *os.File }

func (w anonymousWriter) Write(p []byte) (int, error) {
	n, err := w.f.Write(p)
	return n, cause(err)
}

// blame names the path that the caller knows.
func blame(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// cause strips the file names from an error of package os.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
