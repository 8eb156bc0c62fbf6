package rawtext

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A visitor reads one file's bytes.
type visitor = func(io.Reader) error

// walk visits a file, or a folder's files in order of name, but for hidden ones.
func walk(root string, visit visitor) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return open(root, visit)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.Type()&^fs.ModeSymlink != 0:
			return nil
		}
		return open(filepath.Join(root, path), visit)
	})
}

func open(path string, visit visitor) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return unpack(file, path, visit)
}

func unpack(file io.Reader, name string, visit visitor) error {
	in := bufio.NewReader(file)
	var content io.Reader = in
	head, err := in.Peek(10)
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		content, err = gzip.NewReader(in)
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY&SY")):
		content = bzip2.NewReader(in)
	case errors.Is(err, io.EOF):
		err = nil
	}
	if err == nil {
		err = visit(content)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w: the file is cut short; get it again", err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
