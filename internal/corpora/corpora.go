// Package corpora finds the public corpora for tests and benchmarks.
// They cannot be redistributed, so a test that needs one is skipped without it.
package corpora

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns where a corpus lies, such as "arman/test_fold1.txt": under
// $PERSNER_DATA, or else under shared/data beside the repository.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("PERSNER_DATA")
	if root == "" {
		_, self, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(self), "..", "..", "..", "shared", "data")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs %s: set PERSNER_DATA to the folder of corpora (docs/data.md)", name)
	}
	return path
}
