package hub_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/hub/hubtest"
)

func TestLaterVariablesOverrideTheCacheFolder(t *testing.T) {
	hubtest.New(t, nil)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, c := range []struct{ variable, value, want string }{
		{"HF_HOME", "", ".cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "~/xdg", "xdg/huggingface/hub"},
		{"HF_HOME", "$HOME/hf", "hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "~/old", "old"},
		{"HF_HUB_CACHE", "~/new", "new"},
	} {
		t.Setenv(c.variable, c.value)
		assert.Equal(t, filepath.Join(home, c.want), filepath.Clean(fromEnv(t).CacheDir), c.variable)
	}
}

func TestTokenSettings(t *testing.T) {
	hubtest.New(t, nil)
	assert.Empty(t, fromEnv(t).Token)
	require.NoError(t, os.WriteFile(filepath.Join(os.Getenv("HF_HOME"), "token"), []byte("stored\r\n"), 0o600))
	assert.Equal(t, "stored", fromEnv(t).Token)
	t.Setenv("HF_TOKEN", "given")
	assert.Equal(t, "given", fromEnv(t).Token)
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "true")
	assert.Empty(t, fromEnv(t).Token)
}

func TestTimeoutSettings(t *testing.T) {
	hubtest.New(t, nil)
	for value, want := range map[string]time.Duration{
		"": 10 * time.Second, "0": 10 * time.Second, "300": 5 * time.Minute, "1e30": (1<<31 - 1) * time.Second,
	} {
		t.Setenv("HF_HUB_ETAG_TIMEOUT", value)
		t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", value)
		assert.Equal(t, want, fromEnv(t).LookupTimeout)
		assert.Equal(t, want, fromEnv(t).StallTimeout)
	}
}
