package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"persner/internal/atomicfile"
)

// A cache is one repository's part of huggingface_hub's cache:
//
//	models--owner--name/refs/REVISION          holds a commit
//	models--owner--name/blobs/ETAG             holds a file's content
//	models--owner--name/snapshots/COMMIT/FILE  links to a blob
//	models--owner--name/.no_exist/COMMIT/FILE  says that the commit lacks the file
//	.locks/models--owner--name/ETAG.lock       is locked while a blob is fetched
type cache struct{ dir, locks string }

func newCache(root, repo string) cache {
	folder := "models--" + strings.ReplaceAll(repo, "/", "--")
	return cache{dir: filepath.Join(root, folder), locks: filepath.Join(root, ".locks", folder)}
}

func (c cache) blob(etag string) string { return filepath.Join(c.dir, "blobs", etag) }

func (c cache) refFile(revision string) string { return filepath.Join(c.dir, "refs", revision) }

func (c cache) snapshot(commit, file string) string {
	return filepath.Join(c.dir, "snapshots", commit, file)
}

func (c cache) missingMark(commit, file string) string {
	return filepath.Join(c.dir, ".no_exist", commit, file)
}

// find returns a file's path, fs.ErrNotExist if the commit is known to lack it, or ErrNotCached.
func (c cache) find(commit, file string) (string, error) {
	switch path := c.snapshot(commit, file); {
	case commit == "":
	case exists(path):
		return path, nil
	case exists(c.missingMark(commit, file)):
		return "", fs.ErrNotExist
	}
	return "", ErrNotCached
}

// ref returns the commit that a revision last stood for, or "".
func (c cache) ref(revision string) string {
	content, _ := os.ReadFile(c.refFile(revision))
	if commit := strings.TrimSpace(string(content)); isCommit(commit) {
		return commit
	}
	return ""
}

func (c cache) setRef(revision, commit string) {
	if c.ref(revision) != commit {
		note(c.refFile(revision), commit)
	}
}

func (c cache) markMissing(commit, file string) { note(c.missingMark(commit, file), "") }

// note records what only spares later requests, so a read-only cache is no error.
func note(path, content string) {
	if makeParent(path) == nil {
		_ = copyTo(path, strings.NewReader(content))
	}
}

// lock waits until no other program, in Go or Python, is fetching the blob.
func (c cache) lock(ctx context.Context, etag string) (unlock func(), err error) {
	path := filepath.Join(c.locks, etag+".lock")
	if err := makeParent(path); err != nil {
		return nil, fmt.Errorf("the cache cannot be written (HF_HUB_CACHE names another): %w", err)
	}
	lock := flock.New(path, flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	// Some cluster file systems have no locks. There the checksum alone guards the blob.
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// link makes a blob appear in a snapshot. Windows allows symbolic links only to
// some users, and FAT has no links at all.
func link(blob, path string) error {
	if err := makeParent(path); err != nil {
		return err
	}
	os.Remove(path) // a link whose blob was deleted
	relative, err := filepath.Rel(filepath.Dir(path), blob)
	if err == nil && os.Symlink(relative, path) == nil || os.Link(blob, path) == nil {
		return nil
	}
	f, err := os.Open(blob)
	if err != nil {
		return err
	}
	defer f.Close()
	return copyTo(path, f)
}

func copyTo(path string, content io.Reader) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

// makeParent leaves it to the umask whether a group shares the cache.
func makeParent(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
