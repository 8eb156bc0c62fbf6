package dataset

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// readPath reads a path of the operating system, which may be a pipe.
func (r *reader) readPath(name string) error {
	if name == "-" && r.opts.Stdin != nil {
		return r.readFile(r.opts.Stdin, "standard input")
	}
	file, err := os.Open(name)
	if err != nil {
		return inFile(name, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return r.readFS(os.DirFS(name), ".", name)
	}
	return r.readFile(file, name)
}

// readFS reads the file or folder root, which errors call rootName.
func (r *reader) readFS(fsys fs.FS, root, rootName string) error {
	return fs.WalkDir(fsys, root, func(entryPath string, entry fs.DirEntry, err error) error {
		name := entryPath
		if root != rootName {
			name = filepath.Join(rootName, entryPath)
		}
		switch {
		case err != nil:
			return inFile(name, err)
		case entry.IsDir() && entryPath != root && isHidden(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		read := func() error { return r.readEntry(fsys, entryPath, name) }
		if entryPath == root {
			return read()
		}
		return r.readMember(entry.Name(), name, read)
	})
}

func (r *reader) readEntry(fsys fs.FS, entryPath, name string) error {
	info, err := fs.Stat(fsys, entryPath)
	switch {
	case err != nil:
		return inFile(name, err)
	case info.IsDir():
		return inFile(name, errors.New("it is a link to a folder, which is not followed; name that folder itself"))
	case !info.Mode().IsRegular():
		return nil // opening a pipe could block for ever
	}
	file, err := fsys.Open(entryPath)
	if err != nil {
		return inFile(name, err)
	}
	defer file.Close()
	return r.readFile(file, name)
}

// readFile reads one file or archive, which gets its own allowance to expand.
func (r *reader) readFile(file io.Reader, name string) error {
	return r.unpack(file, name, &expansion{})
}

// readMember reads a file of a folder or an archive, unless its path there says
// that it is no part of the corpus.
func (r *reader) readMember(memberPath, name string, read func() error) error {
	if slices.ContainsFunc(strings.Split(memberPath, "/"), isHidden) {
		return nil
	}
	before := r.seen + r.summary.Repeated
	if !isPaperwork(path.Base(memberPath)) {
		if err := read(); err != nil {
			return err
		}
	}
	if r.seen+r.summary.Repeated == before {
		r.summary.Ignored = append(r.summary.Ignored, name)
	}
	return nil
}

// isHidden knows what file managers, editors and archivers leave about.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." && name != ".." || strings.HasPrefix(name, "~$") ||
		name == "__MACOSX" || strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

// isPaperwork knows the files that come with a corpus, and editors' backups,
// which would repeat its sentences.
func isPaperwork(name string) bool {
	name = strings.ToLower(name)
	stem, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{"readme", "license", "licence", "copying", "notice", "citation"}, stem) ||
		strings.HasSuffix(name, ".md") || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".bak")
}

// inFile names the file in an error, unless it is named already.
func inFile(name string, err error) error {
	if _, ok := errors.AsType[*ParseError](err); ok || err == nil {
		return err
	}
	return &ParseError{File: name, Err: explainReadError(err)}
}

func explainReadError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w: the file is cut short; get it again", err)
	}
	return err
}
