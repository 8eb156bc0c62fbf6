//go:build !unix || aix || solaris

package atomicfile

import (
	"os"
	"time"
)

// claim has nothing to do: Windows refuses to delete an open file.
func claim(*os.File) bool { return true }

// removeUnclaimed spares a fresh file, which may be closed and about to be renamed.
func removeUnclaimed(path string) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Minute {
		os.Remove(path)
	}
}

// install keeps trying for two seconds, because a reader or a virus scanner
// that has either file open makes the rename fail.
func install(temp *os.File, t target) error {
	if err := temp.Close(); err != nil {
		return err
	}
	for wait := time.Millisecond; ; wait *= 2 {
		err := os.Rename(temp.Name(), t.path)
		if err == nil || wait > 2*time.Second {
			return err
		}
		time.Sleep(wait)
	}
}
