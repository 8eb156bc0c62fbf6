// Package hubtest is a stand-in for the Hugging Face hub, for tests.
package hubtest

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Repo is the one repository that a Hub has.
const Repo = "owner/model"

// A Hub serves small files itself, and redirects to a second host for weights, as the real one does.
type Hub struct {
	URL, StorageURL string

	mu       sync.Mutex
	commits  map[string]map[string]string
	head     string
	blobs    map[string]string
	requests []Request
	fault    func(http.ResponseWriter, *http.Request) bool
}

// A Request is what a Hub has been asked.
type Request struct {
	Method, Path, Range, Authorization string
	ToStorage                          bool
}

// New starts a hub whose main branch holds files. It points the environment at
// that hub and at an empty cache, and hides the user's own settings.
func New(t *testing.T, files map[string]string) *Hub {
	h := &Hub{commits: map[string]map[string]string{}, blobs: map[string]string{}}
	h.Commit(files)
	h.URL, h.StorageURL = h.start(t, false, h.resolve), h.start(t, true, h.store)
	for _, name := range []string{
		"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE",
		"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN",
		"HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("HF_ENDPOINT", h.URL)
	t.Setenv("HF_HOME", t.TempDir())
	return h
}

// Commit moves the main branch to a new commit, and returns that.
func (h *Hub) Commit(files map[string]string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.head = fmt.Sprintf("%040d", len(h.commits)+1)
	h.commits[h.head] = files
	for name, content := range files {
		h.blobs[ETag(name, content)] = content
	}
	return h.head
}

// Fail gives fault the first look at each request. It reports whether it has answered. Nil mends the hub.
func (h *Hub) Fail(fault func(http.ResponseWriter, *http.Request) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fault = fault
}

// Requests returns those made since the last call.
func (h *Hub) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}

// ETag returns the SHA-256 of weights, and git's object id of any other file.
func ETag(name, content string) string {
	if isWeights(name) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func isWeights(name string) bool {
	return slices.Contains([]string{".safetensors", ".bin"}, path.Ext(name))
}

func (h *Hub) start(t *testing.T, storage bool, serve http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests = append(h.requests, Request{r.Method, r.URL.EscapedPath(), r.Header.Get("Range"), r.Header.Get("Authorization"), storage})
		fault := h.fault
		h.mu.Unlock()
		if fault == nil || !fault(w, r) {
			serve(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (h *Hub) resolve(w http.ResponseWriter, r *http.Request) {
	rest, knownRepo := strings.CutPrefix(r.URL.Path, "/"+Repo+"/resolve/")
	commit, name, _ := strings.Cut(rest, "/")
	h.mu.Lock()
	if commit == "main" {
		commit = h.head
	}
	files, knownCommit := h.commits[commit]
	h.mu.Unlock()
	content, knownFile := files[name]

	header := w.Header()
	if knownRepo && knownCommit {
		header.Set("X-Repo-Commit", commit)
	}
	switch {
	case !knownRepo:
		w.WriteHeader(http.StatusUnauthorized)
	case !knownCommit:
		header.Set("X-Error-Code", "RevisionNotFound")
		w.WriteHeader(http.StatusNotFound)
	case !knownFile:
		header.Set("X-Error-Code", "EntryNotFound")
		w.WriteHeader(http.StatusNotFound)
	case isWeights(name):
		header.Set("X-Linked-Etag", `"`+ETag(name, content)+`"`)
		header.Set("X-Linked-Size", fmt.Sprint(len(content)))
		http.Redirect(w, r, h.StorageURL+"/"+ETag(name, content)+"?signature=secret", http.StatusFound)
	default:
		header.Set("ETag", `W/"`+ETag(name, content)+`"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

func (h *Hub) store(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	content := h.blobs[path.Base(r.URL.Path)]
	h.mu.Unlock()
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}
