package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// maxLinks bounds a chain of symbolic links that changes while it is followed.
const maxLinks = 255

// A target is the place that a path leads to.
type target struct {
	path     string
	existing fs.FileInfo // nil if nothing is there yet
	stream   bool        // a device, a pipe or an open descriptor
}

func (t target) dir() string { return filepath.Dir(t.path) }

// locate follows path to what Write must replace, and refuses what it must not.
func locate(path string) (target, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path != "":
	case err != nil:
		return target{}, err
	case info.IsDir():
		return target{}, syscall.EISDIR
	case !info.Mode().IsRegular():
		return target{path: path, existing: info, stream: true}, nil
	}

	t := target{existing: info}
	if t.path, err = followLinks(path); err != nil {
		return target{}, err
	}
	if info == nil {
		return t, nil
	}
	if t.stream = holdsDescriptors(t.dir()); t.stream {
		return t, nil
	}
	// A rename would replace even a file that its owner made read-only.
	f, err := os.OpenFile(t.path, os.O_WRONLY, 0)
	if err != nil {
		return target{}, err
	}
	return t, f.Close()
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
// It stops at the name of an open descriptor.
func followLinks(path string) (string, error) {
	for range maxLinks {
		// Not Dir and Join: they would take "link/.." for ".".
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		if holdsDescriptors(dir) || !isLink(path) {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", syscall.ELOOP
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// holdsDescriptors recognises the folder into which /dev/stdout points.
func holdsDescriptors(dir string) bool {
	inProc, _ := filepath.Match("/proc/*/fd", dir)
	return inProc || dir == "/dev/fd"
}
