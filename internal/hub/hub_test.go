package hub_test

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/hub"
	"persner/internal/hub/hubtest"
)

const (
	config, weights = "config.json", "model.safetensors"
	firstCommit     = "0000000000000000000000000000000000000001"
)

var files = map[string]string{config: "hello\n", weights: strings.Repeat("0123456789", 1000), "sub/a b#.txt": "odd", "empty": ""}

// A world is a mock hub, and a client with an empty cache that knows no other.
type world struct {
	*hubtest.Hub
	t      *testing.T
	client hub.Client
}

func newWorld(t *testing.T) *world {
	w := &world{Hub: hubtest.New(t, files), t: t}
	w.client = fromEnv(t)
	w.client.RetryWait = time.Microsecond
	return w
}

func fromEnv(t *testing.T) hub.Client {
	client, err := hub.FromEnv()
	require.NoError(t, err)
	return client
}

func (w *world) repo(name string) *hub.Repo {
	repo, err := w.client.Repo(name)
	require.NoError(w.t, err)
	return repo
}

// get fetches a file as a new run of a program would.
func (w *world) get(file string) (string, error) {
	return content(w.t.Context(), w.repo(hubtest.Repo), file)
}

func (w *world) mustGet(file string) {
	w.t.Helper()
	got, err := w.get(file)
	require.NoError(w.t, err)
	require.Equal(w.t, files[file], got)
}

func content(ctx context.Context, repo *hub.Repo, file string) (string, error) {
	path, err := repo.File(ctx, file)
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func (w *world) cached(path string) string {
	return filepath.Join(os.Getenv("HF_HOME"), "hub", "models--owner--model", filepath.FromSlash(path))
}

func (w *world) putInCache(path, text string) {
	require.NoError(w.t, os.MkdirAll(filepath.Dir(w.cached(path)), 0o700))
	require.NoError(w.t, os.WriteFile(w.cached(path), []byte(text), 0o600))
}

// answer makes a fault that gives every request a status, and headers as names and values in turn.
func answer(status int, headers ...string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		return true
	}
}

func TestCacheHasTheLayoutOfHuggingFaceHub(t *testing.T) {
	w := newWorld(t)
	for file := range files {
		w.mustGet(file)
		assert.FileExists(t, w.cached("snapshots/"+firstCommit+"/"+file))
	}
	_, err := w.get("vocab.txt")
	require.ErrorIs(t, err, fs.ErrNotExist)

	const gitID = "ce013625030ba8dba906f756967f9e9ca394464a" // echo hello | git hash-object --stdin
	for path, want := range map[string]string{"refs/main": firstCommit, "blobs/" + gitID: "hello\n", ".no_exist/" + firstCommit + "/vocab.txt": ""} {
		got, err := os.ReadFile(w.cached(path))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	assert.FileExists(t, w.cached("../.locks/models--owner--model/"+gitID+".lock"))
	if runtime.GOOS != "windows" {
		target, err := os.Readlink(w.cached("snapshots/" + firstCommit + "/" + config))
		require.NoError(t, err)
		assert.Equal(t, "../../blobs/"+gitID, target)
	}
}

func TestCachedFilesCostOneRequestInAll(t *testing.T) {
	w := newWorld(t)
	getAll := func(name string) []hubtest.Request {
		repo := w.repo(name)
		for _, file := range []string{config, weights, "absent"} {
			got, _ := content(t.Context(), repo, file)
			assert.Equal(t, files[file], got)
		}
		return w.Requests()
	}
	getAll(hubtest.Repo)
	assert.Equal(t, []hubtest.Request{{Method: "HEAD", Path: "/owner/model/resolve/main/config.json"}}, getAll(hubtest.Repo))
	assert.Empty(t, getAll(hubtest.Repo+"@"+firstCommit))
}

func TestFilesComeFromOneCommit(t *testing.T) {
	w := newWorld(t)
	repo := w.repo(hubtest.Repo)
	_, err := repo.File(t.Context(), config)
	require.NoError(t, err)
	w.Commit(map[string]string{config: files[config], weights: "newer"})
	got, err := content(t.Context(), repo, weights)
	require.NoError(t, err)
	assert.Equal(t, files[weights], got)

	got, err = w.get(weights)
	require.NoError(t, err)
	assert.Equal(t, "newer", got, "the next run follows the branch")
	w.Requests()
	w.mustGet(config)
	assert.Len(t, w.Requests(), 1, "an unchanged file is not downloaded again")
}

func TestDeletedBlobIsFetchedAgain(t *testing.T) {
	w := newWorld(t)
	w.mustGet(config)
	require.NoError(t, os.RemoveAll(w.cached("blobs")))
	w.mustGet(config)
}

func TestOfflineUsesTheCacheAlone(t *testing.T) {
	w := newWorld(t)
	w.putInCache("refs/main", firstCommit)
	w.putInCache("snapshots/"+firstCommit+"/"+config, files[config])
	w.putInCache(".no_exist/"+firstCommit+"/vocab.txt", "")
	t.Setenv("HF_HUB_OFFLINE", "1")
	w.client = fromEnv(t)

	w.mustGet(config)
	_, err := w.get("vocab.txt")
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = w.get(weights)
	require.ErrorIs(t, err, hub.ErrNotCached)
	require.ErrorContains(t, err, "HF_HUB_OFFLINE")
	assert.False(t, w.repo(hubtest.Repo).Reconnect())
	assert.Empty(t, w.Requests())
}

func TestCacheServesWhileTheHubIsDown(t *testing.T) {
	w := newWorld(t)
	w.mustGet(config)
	w.Fail(answer(http.StatusServiceUnavailable))
	w.Requests()
	repo := w.repo(hubtest.Repo)
	_, err := repo.File(t.Context(), config)
	require.NoError(t, err)
	_, err = repo.File(t.Context(), weights)
	require.ErrorIs(t, err, hub.ErrNotCached)
	assert.Len(t, w.Requests(), 1, "the user waits for one failure only")

	w.Fail(nil)
	require.True(t, repo.Reconnect())
	_, err = repo.File(t.Context(), weights)
	require.NoError(t, err)
}

func TestPassingFailuresAreRetried(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusBadGateway} {
		w := newWorld(t)
		var count atomic.Int32
		w.Fail(func(rw http.ResponseWriter, r *http.Request) bool {
			return count.Add(1)%4 != 0 && answer(status)(rw, r)
		})
		w.mustGet(config)
		assert.Len(t, w.Requests(), 8)
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		name     string
		fault    func(http.ResponseWriter, *http.Request) bool
		want     string
		is       error
		requests int
	}{
		{name: "owner/typo", want: "check the name, or set a valid HF_TOKEN", is: hub.ErrNoRepo, requests: 1},
		{name: hubtest.Repo + "@v9", want: "the revision was not found", is: hub.ErrNoRepo, requests: 1},
		{hubtest.Repo, answer(403, "X-Error-Code", "GatedRepo"), "accept its terms", nil, 1},
		{hubtest.Repo, answer(500), "the hub cannot be reached", hub.ErrNotCached, 5},
		{hubtest.Repo, answer(200), "check HF_ENDPOINT and any proxy", nil, 1},
		{hubtest.Repo, answer(200, "X-Repo-Commit", firstCommit, "ETag", `"../../x"`), "no valid commit or ETag", nil, 1},
		{hubtest.Repo, answer(200, "X-Repo-Commit", "../../x", "ETag", `"abc"`), "no valid commit or ETag", nil, 1},
		{hubtest.Repo, answer(307, "Location", "/again"), "too many redirects", nil, 11},
	} {
		w := newWorld(t)
		w.Fail(c.fault)
		_, err := w.repo(c.name).File(t.Context(), config)
		require.ErrorContains(t, err, c.want)
		require.ErrorContains(t, err, c.name)
		if c.is != nil {
			require.ErrorIs(t, err, c.is)
		}
		assert.Len(t, w.Requests(), c.requests, c.want)
		assert.NoDirExists(t, w.cached(""))
	}
}

func TestWhatAMirrorLacksIsNotRemembered(t *testing.T) {
	w := newWorld(t)
	w.Fail(answer(http.StatusNotFound))
	_, err := w.repo(hubtest.Repo+"@"+firstCommit).File(t.Context(), weights)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.NoDirExists(t, w.cached(".no_exist"))
}

func TestBadNamesReachNeitherHubNorDisk(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"", "a/b/c", "../a", "a/..", "a--b", "a/b.git", "a b", "a/b@", "a/b@../x", "a/b@/x", `a/b@x\y`, "a/b?x"} {
		_, err := w.client.Repo(name)
		require.ErrorIs(t, err, fs.ErrInvalid, name)
	}
	for _, file := range []string{"", ".", "../x", "/x", "a/../../x", `..\x`, "C:x", "a\nb"} {
		_, err := w.get(file)
		require.ErrorIs(t, err, fs.ErrInvalid, file)
	}
	w.client.Endpoint = strings.TrimPrefix(w.URL, "http://")
	_, err := w.get(config)
	require.ErrorContains(t, err, "HF_ENDPOINT is not an address")
	assert.Empty(t, w.Requests())
}

func TestRevisionWithSlashesIsOneSegment(t *testing.T) {
	w := newWorld(t)
	w.Fail(answer(http.StatusNotFound))
	_, err := w.repo(hubtest.Repo+"@refs/pr/1").File(t.Context(), config)
	require.Error(t, err)
	assert.Equal(t, "/owner/model/resolve/refs%2Fpr%2F1/config.json", w.Requests()[0].Path)
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	w := newWorld(t)
	w.client.Token = "hf_test"
	w.Fail(func(rw http.ResponseWriter, r *http.Request) bool {
		rest, renamed := strings.CutPrefix(r.URL.Path, "/old-name/")
		return renamed && answer(http.StatusTemporaryRedirect, "Location", "/"+hubtest.Repo+"/"+rest)(rw, r)
	})
	got, err := content(t.Context(), w.repo("old-name"), weights)
	require.NoError(t, err)
	assert.Equal(t, files[weights], got)

	// The storage differs only in its port, for which net/http alone would keep the token.
	tokens := map[bool][]string{}
	for _, r := range w.Requests() {
		tokens[r.ToStorage] = append(tokens[r.ToStorage], r.Authorization)
	}
	const bearer = "Bearer hf_test"
	assert.Equal(t, map[bool][]string{false: {bearer, bearer, bearer, bearer}, true: {""}}, tokens)
}

func TestSilentHubTimesOut(t *testing.T) {
	w := newWorld(t)
	w.client.LookupTimeout = 5 * time.Millisecond
	w.Fail(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	_, err := w.get(config)
	require.ErrorContains(t, err, "HF_HUB_ETAG_TIMEOUT")
}
