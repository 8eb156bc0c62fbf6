package atomicfile_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/atomicfile"
)

// large is more than the writer buffers, so it reaches the disk at once.
var large = strings.Repeat("new ", 1<<16)

func write(path, content string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// earlierFile returns the path of a file that holds "old", alone in its folder.
func earlierFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func namesBeside(t *testing.T, path string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func assertUntouched(t *testing.T, path string) {
	t.Helper()
	assert.Equal(t, "old", read(t, path))
	assert.Equal(t, []string{"model"}, namesBeside(t, path))
}

const childPath = "ATOMICFILE_TEST_PATH"

// startChild runs the current test in another process, with childPath set,
// and returns the first line that it prints.
func startChild(t *testing.T, path string) (*exec.Cmd, string) {
	self, err := os.Executable()
	require.NoError(t, err)
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childPath+"="+path)
	_, err = child.StdinPipe()
	require.NoError(t, err)
	out, err := child.StdoutPipe()
	require.NoError(t, err)
	if err := child.Start(); err != nil {
		t.Skipf("cannot start the test binary, as under an emulator: %v", err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return child, strings.TrimSpace(line)
}

func TestNewContentAppearsOnlyOnceWhole(t *testing.T) {
	path := earlierFile(t)
	require.NoError(t, atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, large)
		assert.Equal(t, "old", read(t, path))
		return err
	}))
	assert.Equal(t, large, read(t, path))
	assert.Equal(t, []string{"model"}, namesBeside(t, path))
}

func TestNamesOfEveryLength(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"m", "مدل", strings.Repeat("m", 255)} {
		require.NoError(t, write(name, "new"))
		assert.Equal(t, "new", read(t, name))
	}
}

func TestFailingWriterLeavesTheEarlierFile(t *testing.T) {
	path, failure := earlierFile(t), errors.New("no more weights")
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, large)
		return failure
	})
	require.ErrorIs(t, err, failure)
	require.ErrorContains(t, err, path)
	assertUntouched(t, path)

	assert.Panics(t, func() { _ = atomicfile.Write(path, func(io.Writer) error { panic(failure) }) })
	assertUntouched(t, path)
}

func TestKilledWriterLeavesTheEarlierFile(t *testing.T) {
	if path := os.Getenv(childPath); path != "" {
		_ = atomicfile.Write(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, large)
			fmt.Println("halfway")
			_, err := os.Stdin.Read(make([]byte, 1)) // waits for the kill
			return err
		})
		return
	}
	path := earlierFile(t)
	child, line := startChild(t, path)
	require.Equal(t, "halfway", line)

	require.NoError(t, write(path, "old"))
	names := namesBeside(t, path)
	require.Len(t, names, 2, "a living writer keeps its temporary file")

	require.NoError(t, child.Process.Kill())
	require.Error(t, child.Wait())
	assert.Equal(t, "old", read(t, path))

	// Where there are no locks, only an old file counts as abandoned.
	require.NoError(t, os.Chtimes(filepath.Join(filepath.Dir(path), names[0]), time.Time{}, time.Now().Add(-time.Hour)))
	require.NoError(t, write(path, "old"))
	assertUntouched(t, path)
}

func TestOtherTemporaryFilesStay(t *testing.T) {
	path := earlierFile(t)
	require.NoError(t, os.WriteFile(path+".tmp", nil, 0o600))
	require.NoError(t, write(path, "new"))
	assert.FileExists(t, path+".tmp")
}

func TestConcurrentWritersLeaveOneWholeFile(t *testing.T) {
	path := earlierFile(t)
	var group sync.WaitGroup
	for _, letter := range "abcdefghijklmnop" {
		group.Go(func() { assert.NoError(t, write(path, strings.Repeat(string(letter), 200_000))) })
	}
	group.Wait()
	content := read(t, path)
	assert.Equal(t, 200_000, strings.Count(content, content[:1]))
	assert.Len(t, namesBeside(t, path), 1)
}

// assertRefused checks that Check and Write both fail, name the caller's path, and start no work.
func assertRefused(t *testing.T, path string) (err error) {
	t.Helper()
	for _, err = range []error{
		atomicfile.Check(path),
		atomicfile.Write(path, func(io.Writer) error { return errors.New("began to write .persner-…") }),
	} {
		var named *fs.PathError
		require.ErrorAs(t, err, &named, path)
		assert.Equal(t, path, named.Path)
		assert.NotContains(t, err.Error(), ".persner-")
	}
	return err
}

func TestUnwritablePathsAreRefused(t *testing.T) {
	path := earlierFile(t)
	dir := filepath.Dir(path)
	for _, bad := range []string{"", dir, filepath.Join(path, "x"), filepath.Join(dir, "new") + "/", filepath.Join(dir, strings.Repeat("m", 300))} {
		_ = assertRefused(t, bad)
	}
	require.ErrorIs(t, assertRefused(t, filepath.Join(dir, "missing", "x")), fs.ErrNotExist)
	assertUntouched(t, path)
}

func TestCheckChangesNothing(t *testing.T) {
	path := earlierFile(t)
	require.NoError(t, atomicfile.Check(path))
	require.NoError(t, atomicfile.Check(path+"2"))
	assertUntouched(t, path)
}
