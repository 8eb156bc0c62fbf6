package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"persner/internal/atomicfile"
)

// checkOutput fails at once if path cannot be written, or is one of the inputs or in a folder of them.
func checkOutput(path string, inputs ...[]string) error {
	if err := atomicfile.Check(path); err != nil || atomicfile.IsStream(path) {
		return err
	}
	for _, input := range slices.Concat(inputs...) {
		info, err := os.Stat(input)
		switch {
		case err != nil || !liesAt(path, info):
		case info.IsDir():
			return fmt.Errorf("%s is in %s, all of which is read as input; write it elsewhere", path, input)
		default:
			return fmt.Errorf("%s is also an input, which writing it would destroy", path)
		}
	}
	return nil
}

// liesAt reports whether path is the given file, or anywhere within the given folder.
func liesAt(path string, place os.FileInfo) bool {
	path, _ = filepath.Abs(path)
	for {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, place) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
		path = filepath.Dir(path)
	}
}
