package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResultsEqualTheCommands(t *testing.T) {
	beam.Init()
	raw, err := os.ReadFile("../../testdata/raw.txt")
	require.NoError(t, err)
	folder, text := t.TempDir(), string(raw)
	shards := map[string][2]string{ // the file, and its good lines
		"plain.txt":   {text + "\n" + text, text + "\n" + text},
		"windows.txt": {"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), text},
		"broken.txt":  {"سارا آمد.\nab\xff\n" + text, "سارا آمد.\n" + text},
	}
	for name, shard := range shards {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(shard[0]), 0o600))
	}
	out := filepath.Join(folder, "out")
	_, err = beam.Run(t.Context(), "prism", pipeline(filepath.Join(folder, "*.txt"), out, ""))
	require.NoError(t, err)

	for name, shard := range shards {
		command := exec.CommandContext(t.Context(), "go", "run", "./cmd/persner", "tag")
		command.Dir, command.Stdin = "../..", strings.NewReader(shard[1])
		want, err := command.Output()
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join(out, resultName(filepath.Join(folder, name))))
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), name)
	}
	rejected, err := os.ReadFile(filepath.Join(out, "rejected.jsonl"))
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(rejected), "\n"))
	assert.Contains(t, string(rejected), fmt.Sprintf(`"file":%q,"line":2`, filepath.Join(folder, "broken.txt")))
}
