package hub

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Client holds the settings for reaching the hub. FromEnv fills them in.
type Client struct {
	Endpoint string
	CacheDir string
	Token    string // sent to Endpoint's own scheme, host and port only
	Offline  bool   // use the cache alone

	LookupTimeout time.Duration // for asking which version of a file is current
	StallTimeout  time.Duration // for a download that receives nothing
	RetryWait     time.Duration // before the first retry; it doubles with each

	// Progress, if set, is called on the downloading goroutine as bytes arrive.
	// The total is -1 if the server gives none. Cached files are not reported.
	Progress func(file string, done, total int64)
}

// FromEnv returns a client set up by the environment variables of huggingface_hub.
func FromEnv() (Client, error) {
	home := pathFromEnv("HF_HOME")
	if home == "" {
		// Not os.UserCacheDir: huggingface_hub uses ~/.cache on every system.
		if caches := cmp.Or(pathFromEnv("XDG_CACHE_HOME"), inUserHome(".cache")); caches != "" {
			home = filepath.Join(caches, "huggingface")
		}
	}
	c := Client{
		Endpoint:      cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"),
		CacheDir:      cmp.Or(pathFromEnv("HF_HUB_CACHE"), pathFromEnv("HUGGINGFACE_HUB_CACHE"), within(home, "hub")),
		Offline:       isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))),
		LookupTimeout: timeoutFromEnv("HF_HUB_ETAG_TIMEOUT"),
		StallTimeout:  timeoutFromEnv("HF_HUB_DOWNLOAD_TIMEOUT"),
		RetryWait:     500 * time.Millisecond,
	}
	if c.CacheDir == "" {
		return Client{}, errors.New("there is no home folder for the Hugging Face cache: set HF_HOME")
	}
	if !isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		c.Token = findToken(cmp.Or(pathFromEnv("HF_TOKEN_PATH"), within(home, "token")))
	}
	return c, nil
}

func findToken(file string) string {
	if token := strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token
	}
	stored, _ := os.ReadFile(file) // public models need none
	return strings.TrimSpace(string(stored))
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

// timeoutFromEnv reads seconds. People say "never" with a huge number, which must not overflow.
func timeoutFromEnv(variable string) time.Duration {
	const longest = math.MaxInt32 // 68 years
	seconds, _ := strconv.ParseFloat(strings.TrimSpace(os.Getenv(variable)), 64)
	if seconds > 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second))
	}
	return 10 * time.Second
}

// pathFromEnv expands a leading ~ and $VARIABLES, as huggingface_hub does.
func pathFromEnv(variable string) string {
	path := os.Getenv(variable)
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		path = inUserHome(rest)
	}
	return os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "$"+name) })
}

func inUserHome(name string) string {
	home, _ := os.UserHomeDir()
	return within(home, name)
}

// within joins a name to a folder, unless the folder is unknown.
func within(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}
