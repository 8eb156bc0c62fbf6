//go:build unix && !aix && !solaris

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// claim marks a new file as in use, by a lock that dies with its process.
// It fails if another writer took the file for abandoned in the moment before.
func claim(temp *os.File) bool {
	if errors.Is(tryLock(temp), syscall.EWOULDBLOCK) {
		return false
	}
	_, err := os.Lstat(temp.Name())
	return !errors.Is(err, fs.ErrNotExist)
}

func removeUnclaimed(path string) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0) // NFS locks only what is open for writing
	if err != nil {
		return
	}
	defer f.Close()
	if tryLock(f) == nil {
		os.Remove(path)
	}
}

func tryLock(f *os.File) error {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// install renames temp while it is still open, and so still claimed.
func install(temp *os.File, t target) error {
	if t.existing != nil {
		// As far as allowed: only root gives files away, and FAT has no modes.
		if owner, ok := t.existing.Sys().(*syscall.Stat_t); ok {
			_ = temp.Chown(-1, int(owner.Gid))
			_ = temp.Chown(int(owner.Uid), -1)
		}
		_ = temp.Chmod(t.existing.Mode().Perm())
	}
	if err := os.Rename(temp.Name(), t.path); err != nil {
		return err
	}
	// The rename survives a power cut once the folder is synced, which not every file system offers.
	if dir, err := os.Open(t.dir()); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}
