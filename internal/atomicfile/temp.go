package atomicfile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A temporary file's name omits the target's, which may be as long as a name can be.
const tempPrefix, tempSuffix = ".persner-", ".tmp"

// createTemp returns an empty file beside the target, marked as in use.
func createTemp(t target) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if t.existing != nil {
		mode = 0o600 // private until it has the earlier file's permissions
	}
	for {
		name := filepath.Join(t.dir(), tempPrefix+rand.Text()+tempSuffix)
		temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		if claim(temp) {
			return temp, nil
		}
		discard(temp)
	}
}

func discard(temp *os.File) {
	temp.Close()
	os.Remove(temp.Name())
}

// removeAbandoned deletes the temporary files of writers that were killed.
// It is housekeeping, so its failures do not fail the write.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if e.Type().IsRegular() && strings.HasPrefix(e.Name(), tempPrefix) && strings.HasSuffix(e.Name(), tempSuffix) {
			removeUnclaimed(filepath.Join(dir, e.Name()))
		}
	}
}
