package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder/torch"
)

// goCommand runs go in the repository's root, with cgo only for libtorch.
func goCommand(t *testing.T, stdin string, args ...string) string {
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Stdin = "..", strings.NewReader(stdin)
	if !strings.Contains(strings.Join(args, " "), "-tags libtorch") {
		command.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	out, err := command.CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

func TestPlainGo(t *testing.T) {
	for example, want := range map[string]string{
		"tag":    "LOC اصفهان, bytes 23 to 35",
		"train":  "100.00",
		"crf":    "B-PER I-PER O 0.63",
		"active": "round 2:",
	} {
		assert.Contains(t, goCommand(t, "", "run", "./examples/"+example), want)
	}
	out := goCommand(t, "", "run", "./examples/custom", "-out", filepath.Join(t.TempDir(), "lexicon.model"))
	assert.Contains(t, out, "سارا احمدی به یزد رفت. [B-PER I-PER O B-LOC O O]")
}

func TestLibtorch(t *testing.T) {
	if _, err := torch.New(torch.Options{}); err != nil {
		t.Skip("needs the libtorch tag")
	}
	model := filepath.Join(t.TempDir(), "bert.model")
	goCommand(t, "", "run", "-tags", "libtorch", "./examples/finetune", "-from", "encoder/bert/testdata/bert", "-rate", "0.005", "-out", model)
	assert.Contains(t, goCommand(t, "علی رضایی در اصفهان زندگی می‌کند.", "run", "./examples/deploy", model), "[علی رضایی PER]")
	assert.Contains(t, goCommand(t, "", "run", "-tags", "libtorch", "./examples/ulmfit"), "LOC اصفهان")
}

func TestAProgramLinksOnlyWhatItUses(t *testing.T) {
	assert.Equal(t, "persner/crf\n", goCommand(t, "", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./crf"))
	embedded, err := os.ReadFile("../default.model")
	require.NoError(t, err)
	for example, embeds := range map[string]bool{"tag": true, "deploy": false} {
		path := filepath.Join(t.TempDir(), example)
		goCommand(t, "", "build", "-o", path, "./examples/"+example)
		program, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, embeds, strings.Contains(string(program), string(embedded[len(embedded)/2:][:256])), example)
	}
}
