// Package hub fetches a model's files from the Hugging Face hub into the cache
// that Python's huggingface_hub keeps, so that either finds the other's downloads.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
)

var (
	// ErrNoRepo means that the hub has no such repository or revision, or hides it from this user.
	ErrNoRepo = errors.New("not found on the Hugging Face hub")
	// ErrNotCached means that the hub could not be asked, and the cache does not know the file.
	ErrNotCached = errors.New("not in the cache")
	// ErrChecksum means that a download is not the file that the hub announced.
	ErrChecksum = errors.New("the download does not match its checksum")

	errOffline = errors.New("offline mode is on (HF_HUB_OFFLINE)")
)

// A Repo is one revision of a repository. Its first file settles the commit, so
// that all files belong together even if the branch moves meanwhile.
// It is safe for concurrent use, and fetches one file at a time.
type Repo struct {
	client Client
	name   name
	cache  cache

	mu       sync.Mutex
	commit   string // empty until settled
	down     error  // why the hub is no longer asked
	hastened bool   // down was set after a single attempt, because the cache could serve
}

// Repo opens "owner/name" or "owner/name@revision", where the revision is a
// branch, a tag or a commit. It touches neither the network nor the disk.
func (c Client) Repo(nameAndRevision string) (*Repo, error) {
	n, err := parseName(nameAndRevision)
	if err != nil {
		return nil, err
	}
	r := &Repo{client: c, name: n, cache: newCache(c.CacheDir, n.repo)}
	if isCommit(n.revision) {
		r.commit = n.revision
	}
	if c.Offline {
		r.down = errOffline
	}
	return r, nil
}

// File returns the path of a file in the cache, downloading it if need be. All
// of a Repo's files lie in one folder. If the repository lacks the file, the
// error wraps fs.ErrNotExist.
//
// Once the hub has proved unreachable, only the cache is consulted, so that a
// user without a network does not wait for each file in turn.
func (r *Repo) File(ctx context.Context, file string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	path, err := r.file(ctx, file)
	if err != nil {
		return "", fmt.Errorf("%s: %s: %w", r.name, file, err)
	}
	return path, nil
}

// Reconnect is for a caller that cannot do without a file that is not cached.
// It reports whether the hub was given up early; if so, File will ask it again.
func (r *Repo) Reconnect() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.hastened {
		return false
	}
	r.down, r.hastened = nil, false
	return true
}

func (r *Repo) file(ctx context.Context, file string) (string, error) {
	if !isPortablePath(file) {
		return "", fs.ErrInvalid
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if r.commit != "" || r.down != nil {
		// What a commit holds never changes, so the cache's answer is final.
		if path, err := r.fromCache(file); !errors.Is(err, ErrNotCached) {
			return path, err
		}
	}
	if r.down != nil {
		return "", fmt.Errorf("%w, and %w", ErrNotCached, r.down)
	}

	remote, err := r.lookUp(ctx, file)
	if err != nil {
		return r.fallBack(ctx, file, err)
	}
	if r.commit == "" && remote.commit != "" {
		r.commit = remote.commit
		r.cache.setRef(r.name.revision, r.commit)
	}
	if remote.missing {
		// A mirror's bare 404 may mean only that it has no copy, and the mark is for ever.
		if remote.commit != "" {
			r.cache.markMissing(r.commit, file)
		}
		return "", fs.ErrNotExist
	}
	return r.fetch(ctx, file, remote)
}

// lookUp asks the hub about a file, and insists only if the cache has no answer.
func (r *Repo) lookUp(ctx context.Context, file string) (remote remoteFile, err error) {
	ask := func() (bool, error) {
		remote, err = r.client.describe(ctx, r.url(file))
		return false, err
	}
	if _, cacheErr := r.cache.find(r.cachedCommit(), file); errors.Is(cacheErr, ErrNotCached) {
		err = r.client.retry(ctx, ask)
	} else {
		_, err = ask()
	}
	return remote, err
}

// fallBack serves a file from the cache when the hub would not. As in
// huggingface_hub, that includes a repository that has since been made private.
func (r *Repo) fallBack(ctx context.Context, file string, hubErr error) (string, error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	path, err := r.fromCache(file)
	switch {
	case !errors.Is(err, ErrNotCached):
		r.down, r.hastened = hubErr, true
		return path, err
	case isTransient(hubErr):
		r.down = fmt.Errorf("the hub cannot be reached: %w", hubErr)
		return "", fmt.Errorf("%w, and %w", ErrNotCached, r.down)
	}
	return "", hubErr
}

// fromCache settles the commit if the cache knows the file.
func (r *Repo) fromCache(file string) (string, error) {
	commit := r.cachedCommit()
	path, err := r.cache.find(commit, file)
	if !errors.Is(err, ErrNotCached) {
		r.commit = commit
	}
	return path, err
}

func (r *Repo) cachedCommit() string {
	if r.commit != "" {
		return r.commit
	}
	return r.cache.ref(r.name.revision)
}

// fetch puts a file into the snapshot of the settled commit.
func (r *Repo) fetch(ctx context.Context, file string, remote remoteFile) (string, error) {
	path := r.cache.snapshot(r.commit, file)
	if exists(path) {
		return path, nil
	}
	unlock, err := r.cache.lock(ctx, remote.etag)
	if err != nil {
		return "", err
	}
	defer unlock()
	if exists(path) { // whoever held the lock has fetched it
		return path, nil
	}
	blob := r.cache.blob(remote.etag)
	if !exists(blob) {
		d := download{client: r.client, url: r.url(file), file: file, remote: remote, blob: blob}
		if err := d.run(ctx); err != nil {
			return "", err
		}
	}
	return path, link(blob, path)
}

func (r *Repo) url(file string) string {
	n := r.name
	if r.commit != "" {
		n.revision = r.commit
	}
	return n.url(r.client.Endpoint, file)
}
