// Package checkpoint reads a Hugging Face transformers checkpoint from a folder
// or from the hub: its configuration, its tokenizer's files and its weights.
// Nothing in a checkpoint is ever run.
package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"persner/internal/hub"
)

const configFile = "config.json"

// A Checkpoint is a model's files, of which each is fetched when first needed.
// It is safe for concurrent use.
type Checkpoint struct {
	name   string
	files  files
	dir    string // in which the files lie once fetched
	config []byte
}

// files is a folder or a *hub.Repo.
type files interface {
	// File returns a path on disk, or an error that wraps fs.ErrNotExist.
	File(ctx context.Context, name string) (string, error)
	// Reconnect reports whether asking again for what was not cached may help.
	Reconnect() bool
}

// Open opens a checkpoint's folder, or a repository on the hub; isHubName has
// the rule. It fetches config.json alone, so that the caller can refuse an
// architecture before the large download. If there is no such checkpoint, the
// error wraps fs.ErrNotExist. Progress, which may be nil, reports downloads;
// its total is -1 if the server gives none.
func Open(ctx context.Context, nameOrPath string, progress func(file string, done, total int64)) (*Checkpoint, error) {
	source, err := locate(nameOrPath, progress)
	if err != nil {
		return nil, err
	}
	path, err := source.File(ctx, configFile)
	if _, local := source.(folder); !local && (errors.Is(err, hub.ErrNoRepo) || errors.Is(err, fs.ErrNotExist)) {
		return nil, absent{fmt.Errorf("no such file or folder, and no such checkpoint on the hub: %w", err)}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, absent{fmt.Errorf("%s is not a checkpoint's folder: it has no %s", nameOrPath, configFile)}
	}
	if err != nil {
		return nil, err
	}
	config, err := readJSON(path, new(map[string]json.RawMessage))
	if err != nil {
		return nil, err
	}
	return &Checkpoint{name: nameOrPath, files: source, dir: filepath.Dir(path), config: config}, nil
}

// Config returns config.json, which is known to be valid JSON. The caller must not change it.
func (c *Checkpoint) Config() []byte { return c.config }

// Tokenizer returns a folder that holds the files which tokenize.LoadSubwords reads.
func (c *Checkpoint) Tokenizer(ctx context.Context) (fs.FS, error) {
	if err := c.insist(func() error { return c.fetchTokenizer(ctx) }); err != nil {
		return nil, err
	}
	return os.DirFS(c.dir), nil
}

// fetchTokenizer fetches each vocabulary after the files that adjust it,
// so that an interrupted run never leaves one in the cache without them.
func (c *Checkpoint) fetchTokenizer(ctx context.Context) error {
	uncached := map[string]error{}
	for _, name := range []string{"tokenizer_config.json", "tokenizer.json", "added_tokens.json", "vocab.txt"} {
		switch _, err := c.files.File(ctx, name); {
		case err == nil && name == "tokenizer.json":
			return nil
		case err == nil && name == "vocab.txt":
			// A bare vocabulary does not say whether to lower the case, and a guess would change results silently.
			return uncached["tokenizer_config.json"]
		case errors.Is(err, hub.ErrNotCached):
			uncached[name] = err
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return cmp.Or[error](uncached["tokenizer.json"], uncached["vocab.txt"], absent{fmt.Errorf(
		"%s has neither tokenizer.json nor vocab.txt; in Python, AutoTokenizer's save_pretrained writes the first", c.name)})
}

// insist runs fetch again if it needs a hub that was given up after a single failure.
func (c *Checkpoint) insist(fetch func() error) error {
	err := fetch()
	if errors.Is(err, hub.ErrNotCached) && c.files.Reconnect() {
		return fetch()
	}
	return err
}

// readJSON parses a file into value, and returns its text without a byte order mark.
func readJSON(path string, value any) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if err := json.Unmarshal(text, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// absent is an fs.ErrNotExist in words of its own.
type absent struct{ error }

func (a absent) Unwrap() []error { return []error{a.error, fs.ErrNotExist} }
