package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"persner/internal/hub"
)

// hubScheme marks a name as the hub's, whatever it looks like and whatever is on disk.
const hubScheme = "hf://"

// fileExtensions cannot be "anything after a dot": repositories have names like bert-fa-v1.0.
var fileExtensions = []string{
	".model", ".persner", ".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".onnx", ".h5", ".pkl",
	".lm", ".vec", ".json", ".txt", ".gz", ".tgz", ".bz2", ".tar", ".zip",
}

// isHubName reports whether Open would ask the hub for nameOrPath. It does for
// "hf://NAME", and for NAME or NAME@REVISION unless that is evidently a path:
//
//   - it exists on disk, or its first part does (models/typo);
//   - it is not a valid repository name (./x, /x, ~/x, x/, a/b/c, C:\x);
//   - it has a dot and no owner (x.model), or a model file's extension (out/x.bin).
func isHubName(nameOrPath string) bool {
	if strings.HasPrefix(nameOrPath, hubScheme) {
		return true
	}
	if !hub.ValidName(nameOrPath) {
		return false
	}
	repo, _, _ := strings.Cut(nameOrPath, "@")
	_, _, owned := strings.Cut(repo, "/")
	if extension := strings.ToLower(path.Ext(repo)); extension != "" && !owned || slices.Contains(fileExtensions, extension) {
		return false
	}
	first, _, _ := strings.Cut(nameOrPath, "/")
	_, err := os.Lstat(first)
	return err != nil
}

func locate(nameOrPath string, progress func(file string, done, total int64)) (files, error) {
	if isHubName(nameOrPath) {
		client, err := hub.FromEnv()
		if err != nil {
			return nil, err
		}
		client.Progress = progress
		return client.Repo(strings.TrimPrefix(nameOrPath, hubScheme))
	}
	info, err := os.Stat(nameOrPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// In the same words on every system.
		return nil, absent{fmt.Errorf("%s: no such file or folder%s", nameOrPath, hubHint(nameOrPath))}
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file: name the checkpoint's folder, which holds %s", nameOrPath, configFile)
	}
	return folder(nameOrPath), nil
}

// hubHint offers the way out for a name that only a folder on disk made a path.
func hubHint(name string) string {
	if !hub.ValidName(name) || path.Ext(name) != "" {
		return ""
	}
	return fmt.Sprintf(" (for a model on the hub, write %s%s)", hubScheme, name)
}

// A folder is a checkpoint on disk.
type folder string

func (f folder) File(ctx context.Context, name string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	local, err := filepath.Localize(name)
	if err != nil {
		return "", fmt.Errorf("%s: the file name %q: %w", f, name, fs.ErrInvalid)
	}
	path := filepath.Join(string(f), local)
	_, err = os.Stat(path)
	return path, err
}

func (folder) Reconnect() bool { return false }
