package archive

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Path reads a path of the operating system, which may be a pipe.
func (w *Walker) Path(name string) error {
	if name == "-" && w.Stdin != nil {
		return w.Stream(w.Stdin, "standard input")
	}
	file, err := os.Open(name)
	if err != nil {
		return w.Blame(name, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return w.FS(os.DirFS(name), ".", name)
	}
	return w.Stream(file, name)
}

// FS reads the file or folder root, which errors call rootName.
func (w *Walker) FS(fsys fs.FS, root, rootName string) error {
	return fs.WalkDir(fsys, root, func(entryPath string, entry fs.DirEntry, err error) error {
		name := entryPath
		if root != rootName {
			name = filepath.Join(rootName, entryPath)
		}
		switch {
		case err != nil:
			return w.Blame(name, err)
		case entry.IsDir() && entryPath != root && isHidden(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		read := func() error { return w.readEntry(fsys, entryPath, name) }
		if entryPath == root {
			return read()
		}
		return w.readMember(entry.Name(), name, read)
	})
}

func (w *Walker) readEntry(fsys fs.FS, entryPath, name string) error {
	info, err := fs.Stat(fsys, entryPath)
	switch {
	case err != nil:
		return w.Blame(name, err)
	case info.IsDir():
		return w.Blame(name, errors.New("it is a link to a folder, which is not followed; name that folder itself"))
	case !info.Mode().IsRegular():
		return nil // opening a pipe could block for ever
	}
	file, err := fsys.Open(entryPath)
	if err != nil {
		return w.Blame(name, err)
	}
	defer file.Close()
	return w.Stream(file, name)
}

// Stream reads one file or archive, which gets its own allowance to expand.
func (w *Walker) Stream(file io.Reader, name string) error {
	return w.unpack(file, name, &expansion{})
}

// readMember reads a file of a folder or an archive, unless its path there says
// that it is no part of the corpus.
func (w *Walker) readMember(memberPath, name string, read func() error) error {
	if slices.ContainsFunc(strings.Split(memberPath, "/"), isHidden) {
		return nil
	}
	if isPaperwork(path.Base(memberPath)) {
		read = func() error { return nil }
	}
	if w.Member == nil {
		return read()
	}
	return w.Member(name, read)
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
