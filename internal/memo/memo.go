// Package memo keeps the results of long work in a folder, so that a rerun skips it.
package memo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"persner/internal/atomicfile"
)

// Do returns the result that dir holds under name, or else computes it and
// stores it there as JSON. With an empty dir it only computes.
func Do[T any](dir, name string, compute func() (T, error)) (result T, err error) {
	if dir == "" {
		return compute()
	}
	path := filepath.Join(dir, name+".json")
	data, err := os.ReadFile(path)
	if err == nil {
		if err := json.Unmarshal(data, &result); err != nil {
			return result, fmt.Errorf("%s: %w; delete it to do that part again", path, err)
		}
		return result, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	if err := errors.Join(os.MkdirAll(dir, 0o777), atomicfile.Check(path)); err != nil {
		return result, err
	}
	if result, err = compute(); err != nil {
		return result, err
	}
	return result, atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(result) })
}
