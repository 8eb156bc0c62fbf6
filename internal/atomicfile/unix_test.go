//go:build linux || darwin

package atomicfile_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/atomicfile"
)

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

// A limit on a file's size fails a write halfway, as a full disk does.
func TestFullDiskLeavesTheEarlierFile(t *testing.T) {
	if path := os.Getenv(childPath); path != "" {
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}))
		fmt.Println(atomicfile.Write(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, large) // even a writer that ignores the failure
			return nil
		}))
		return
	}
	path := earlierFile(t)
	_, line := startChild(t, path)
	assert.Equal(t, "write "+path+": file too large", line)
	assertUntouched(t, path)
}

func TestPermissions(t *testing.T) {
	path := earlierFile(t)
	for _, mode := range []fs.FileMode{0o600, 0o640, 0o777} {
		require.NoError(t, os.Chmod(path, mode))
		require.NoError(t, atomicfile.Write(path, func(io.Writer) error {
			temp := filepath.Join(filepath.Dir(path), namesBeside(t, path)[0])
			assert.Equal(t, fs.FileMode(0o600), modeOf(t, temp), "private while it is written")
			return nil
		}))
		assert.Equal(t, mode, modeOf(t, path))
	}

	defer syscall.Umask(syscall.Umask(0o027))
	require.NoError(t, write(path+"2", "new"))
	assert.Equal(t, fs.FileMode(0o640), modeOf(t, path+"2"))
}

func TestReadOnlyFilesAndFoldersAreRefused(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may write anywhere")
	}
	path := earlierFile(t)
	for _, locked := range []string{path, filepath.Dir(path)} {
		require.NoError(t, os.Chmod(locked, 0o500))
		err := assertRefused(t, path)
		require.NoError(t, os.Chmod(locked, 0o700))
		require.ErrorIs(t, err, fs.ErrPermission)
		assertUntouched(t, path)
	}
}

func TestLinksStayAndTheirTargetsAreReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("runs/7", 0o700))
	require.NoError(t, os.WriteFile("runs/model", []byte("old"), 0o600))
	for link, target := range map[string]string{
		"latest": "runs/7", "runs/7/best": "../model", "chain": "latest/best", "dangling": "runs/new", "loop": "loop",
	} {
		require.NoError(t, os.Symlink(target, link))
	}
	for path, target := range map[string]string{
		"runs/7/best": "runs/model", "chain": "runs/model", "dangling": "runs/new", "latest/../other": "runs/other",
	} {
		require.NoError(t, write(path, path))
		assert.Equal(t, path, read(t, target))
	}
	for _, link := range []string{"runs/7/best", "chain", "dangling"} {
		assert.Equal(t, fs.ModeSymlink, modeOf(t, link).Type())
	}
	require.ErrorIs(t, assertRefused(t, "loop"), syscall.ELOOP)
}

func TestPipeIsWrittenInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	require.NoError(t, atomicfile.Check(path))
	done := make(chan error)
	go func() { done <- write(path, large) }()
	assert.Equal(t, large, read(t, path))
	require.NoError(t, <-done)
	assert.Equal(t, fs.ModeNamedPipe, modeOf(t, path).Type())
}

// This is `--predictions /dev/stdout >> log`, with a descriptor of the test's own.
func TestOpenDescriptorKeepsItsEarlierOutput(t *testing.T) {
	path := earlierFile(t)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer f.Close()
	require.NoError(t, write(fmt.Sprint("/dev/fd/", f.Fd()), " and new"))
	assert.Equal(t, "old and new", read(t, path))
}
