package tokenize_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sugarme/tokenizer has code that logs and makes a folder under $HOME. None of it may run.
func TestUseLeavesNoTrace(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	home := t.TempDir()
	t.Setenv("HOME", home)
	command := exec.CommandContext(t.Context(), self, "-test.run=^TestSpecialPieces$")
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Skipf("cannot start the test binary, as under an emulator: %v", err)
	}
	require.NoError(t, err)
	assert.Regexp(t, `^PASS\n(coverage.*\n)?$`, string(output))
	created, err := os.ReadDir(home)
	require.NoError(t, err)
	assert.Empty(t, created)
}
