package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/internal/hub"
	"persner/internal/hub/hubtest"
	"persner/tokenize"
)

// readFixture reads one of the files that bench/checkpoint_fixture.py writes.
func readFixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return data
}

func expected(t *testing.T) (weights encoder.Weights) {
	require.NoError(t, json.Unmarshal(readFixture(t, "expected.json"), &weights))
	return weights
}

// filesOf returns a fixture's weights with a config.json, and further names and contents in turn.
func filesOf(t *testing.T, fixture string, more ...string) map[string]string {
	files := map[string]string{configFile: "{}"}
	if fixture != "" {
		entries, err := os.ReadDir(filepath.Join("testdata/same", fixture))
		require.NoError(t, err)
		for _, e := range entries {
			files[e.Name()] = string(readFixture(t, path.Join("same", fixture, e.Name())))
		}
	}
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = pair[1]
	}
	return files
}

func inFolder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func open(t *testing.T, nameOrPath string) *Checkpoint {
	t.Helper()
	c, err := Open(t.Context(), nameOrPath, nil)
	require.NoError(t, err)
	return c
}

func assertWeights(t *testing.T, nameOrPath string) {
	t.Helper()
	got, err := open(t, nameOrPath).Weights(t.Context())
	require.NoError(t, err)
	want := expected(t)
	require.Len(t, got, len(want))
	for name, tensor := range got {
		assert.Equal(t, want[name], tensor, name)
		clear(tensor.Floats) // which would show in any tensor that shared the memory
	}
}

func TestEveryFormatGivesTorchsTensors(t *testing.T) {
	fixtures, err := os.ReadDir("testdata/same")
	require.NoError(t, err)
	require.Len(t, fixtures, 11)
	for _, fixture := range fixtures {
		t.Run(fixture.Name(), func(t *testing.T) {
			files := filesOf(t, fixture.Name())
			assertWeights(t, inFolder(t, files))
			hubtest.New(t, files)
			assertWeights(t, hubtest.Repo)
			t.Setenv("HF_HUB_OFFLINE", "1")
			assertWeights(t, hubtest.Repo)
		})
	}
}

func TestBadWeightsAreExplained(t *testing.T) {
	const index = "model.safetensors" + indexSuffix
	for _, c := range []struct{ name, content, want string }{
		{"tf_model.h5", "", "has no weights: none of model.safetensors"},
		{"model.safetensors", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"model.safetensors", "", "model.safetensors: damaged model file: it is cut short"},
		{"pytorch_model.bin", "<html>", "not a file that torch.save wrote"},
		{index, "{", index},
		{index, "{}", "no floating-point weights"},
		{index, `{"weight_map": {"a": "gone.safetensors"}}`, "gone.safetensors"},
		{index, `{"weight_map": {"a": "../outside.safetensors"}}`, "invalid argument"},
	} {
		_, err := open(t, inFolder(t, filesOf(t, "", c.name, c.content))).Weights(t.Context())
		require.ErrorContains(t, err, c.want)
	}
}

func TestReadingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"safetensors-f32/model.safetensors", "zip-f32/pytorch_model.bin", "legacy-f32/pytorch_model.bin"} {
		_, err := readWeightFile(ctx, filepath.Join("testdata/same", name))
		require.ErrorIs(t, err, context.Canceled)
	}
}

func TestConfigLosesItsByteOrderMark(t *testing.T) {
	assert.Equal(t, []byte("{}"), open(t, inFolder(t, filesOf(t, "", configFile, "\ufeff{}"))).Config())
}

func TestWhatIsNoCheckpointIsExplained(t *testing.T) {
	hubtest.New(t, nil)
	t.Chdir(inFolder(t, map[string]string{configFile: "[]"}))
	require.NoError(t, os.Mkdir("models", 0o700))
	for _, c := range []struct {
		name, want string
		absent     bool
	}{
		{"x.model", "x.model: no such file or folder", true},
		{"models/typo", "write hf://models/typo", true},
		{"models", "it has no config.json", true},
		{"owner/typo", "no such checkpoint on the hub", true},
		{hubtest.Repo, "no such checkpoint on the hub", true},
		{configFile, "name the checkpoint's folder", false},
		{".", "config.json: json", false},
	} {
		_, err := Open(t.Context(), c.name, nil)
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, c.absent, errors.Is(err, fs.ErrNotExist), c.name)
	}
}

func TestOnlyHubNamesGoToTheHub(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("models", 0o700))
	for _, name := range []string{"bert-base-cased", "owner/bert-fa-v1.0", "owner/name@refs/pr/1", "hf://models/name"} {
		assert.True(t, isHubName(name), name)
	}
	for _, name := range []string{"", "models", "models/typo", "./x", "/x", "~/x", "x/", "a/b/c", `C:\x`, "x.ner", "out/x.BIN", "مدل"} {
		assert.False(t, isHubName(name), name)
	}
}

func TestOnlyWhatIsNeededIsDownloaded(t *testing.T) {
	hubtest.New(t, filesOf(t, "safetensors-f32", "pytorch_model.bin", "x", "tokenizer.json", "x", "vocab.txt", "x", "merges.txt", "x"))
	downloaded := map[string]bool{}
	c, err := Open(t.Context(), hubtest.Repo, func(file string, _, _ int64) { downloaded[file] = true })
	require.NoError(t, err)
	assert.Equal(t, map[string]bool{configFile: true}, downloaded)
	_, err = c.Tokenizer(t.Context())
	require.NoError(t, err)
	_, err = c.Weights(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{configFile, "model.safetensors", "tokenizer.json"}, slices.Sorted(maps.Keys(downloaded)))
}

func bareVocabulary(t *testing.T) map[string]string {
	return filesOf(t, "", "vocab.txt", "[UNK]\n[CLS]\n[SEP]\ntea\nTea\n",
		"tokenizer_config.json", `{"do_lower_case": false}`, "added_tokens.json", `{"covid": 5}`)
}

func TestTokenizerIsTheSameFromFolderAndHub(t *testing.T) {
	hubtest.New(t, bareVocabulary(t))
	for _, name := range []string{inFolder(t, bareVocabulary(t)), hubtest.Repo} {
		files, err := open(t, name).Tokenizer(t.Context())
		require.NoError(t, err)
		subwords, err := tokenize.LoadSubwords(files)
		require.NoError(t, err)
		assert.Equal(t, []int32{4, 5}, subwords.AppendPieces(nil, "Tea covid"), name)
	}
}

func TestCheckpointWithoutATokenizer(t *testing.T) {
	_, err := open(t, inFolder(t, filesOf(t, "", "sentencepiece.bpe.model", "x"))).Tokenizer(t.Context())
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorContains(t, err, "save_pretrained")
}

func TestPartlyCachedCheckpointIsNotGuessedAt(t *testing.T) {
	hubtest.New(t, bareVocabulary(t))
	_, err := open(t, hubtest.Repo).files.File(t.Context(), "vocab.txt")
	require.NoError(t, err)

	t.Setenv("HF_HUB_OFFLINE", "1")
	c := open(t, hubtest.Repo)
	_, err = c.Tokenizer(t.Context())
	require.ErrorIs(t, err, hub.ErrNotCached)
	require.ErrorContains(t, err, "tokenizer_config.json")
	_, err = c.Weights(t.Context())
	require.ErrorIs(t, err, hub.ErrNotCached)
}

func TestOneFailureOfTheHubDoesNotStopADownload(t *testing.T) {
	mock := hubtest.New(t, filesOf(t, "zip-f32"))
	open(t, hubtest.Repo)
	var failed atomic.Bool
	mock.Fail(func(w http.ResponseWriter, _ *http.Request) bool {
		if failed.Swap(true) {
			return false
		}
		w.WriteHeader(http.StatusBadGateway)
		return true
	})
	assertWeights(t, hubtest.Repo)
}
