package hub_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/hub"
	"persner/internal/hub/hubtest"
)

var (
	weightsETag = hubtest.ETag(weights, files[weights])
	partial     = "blobs/" + weightsETag + ".incomplete"
)

// storeWith replaces the host that holds the weights.
func (w *world) storeWith(serve http.HandlerFunc) {
	w.Fail(func(rw http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/"+weightsETag {
			return false
		}
		serve(rw, r)
		return true
	})
}

// rangesAsked returns the Range header of each request for the weights' bytes.
func (w *world) rangesAsked() (ranges []string) {
	for _, r := range w.Requests() {
		if r.ToStorage {
			ranges = append(ranges, r.Range)
		}
	}
	return ranges
}

// sendPart announces the rest of the weights, and sends only size bytes of it.
func sendPart(w http.ResponseWriter, r *http.Request, size int) {
	all, from := files[weights], 0
	_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from)
	w.Header().Set("Content-Length", fmt.Sprint(len(all)-from))
	w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, len(all)-1, len(all)))
	w.WriteHeader(http.StatusPartialContent)
	_, _ = io.WriteString(w, all[from:min(from+size, len(all))])
	_ = http.NewResponseController(w).Flush()
}

func TestDownloadCarriesOnFromAnEarlierRun(t *testing.T) {
	whole := func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, files[weights]) }
	fromTheStart := func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		sendPart(w, r, len(files[weights]))
	}
	for _, c := range []struct {
		name, left string
		storage    http.HandlerFunc
		ranges     []string
	}{
		{"part", files[weights][:1234], nil, []string{"bytes=1234-"}},
		{"all of it", files[weights], nil, nil},
		{"wrong bytes", "wrong", nil, []string{"bytes=5-", ""}},
		{"too many bytes", files[weights] + "x", nil, []string{""}},
		{"range ignored", files[weights][:1234], whole, []string{"bytes=1234-"}},
		{"other range sent", files[weights][:1234], fromTheStart, []string{"bytes=1234-", ""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			w.putInCache(partial, c.left)
			if c.storage != nil {
				w.storeWith(c.storage)
			}
			w.mustGet(weights)
			assert.Equal(t, c.ranges, w.rangesAsked())
			assert.NoFileExists(t, w.cached(partial))
		})
	}
}

func TestLineThatKeepsBreakingStillDelivers(t *testing.T) {
	w := newWorld(t)
	var reported []int64
	w.client.Progress = func(file string, done, total int64) {
		assert.Equal(t, weights, file)
		assert.EqualValues(t, 10_000, total)
		reported = append(reported, done)
	}
	w.storeWith(func(rw http.ResponseWriter, r *http.Request) { sendPart(rw, r, 1000) })
	w.mustGet(weights)
	assert.Len(t, w.rangesAsked(), 10)
	assert.True(t, slices.IsSorted(reported))
	assert.Subset(t, reported, []int64{0, 1000, 10_000})

	reported = nil
	w.mustGet(weights)
	assert.Empty(t, reported, "a cached file is not reported")
}

func TestWrongContentNeverEntersTheCache(t *testing.T) {
	for _, c := range []struct{ file, served string }{
		{weights, strings.Replace(files[weights], "5", "6", 1)}, {weights, files[weights] + "x"}, {config, "jello\n"},
	} {
		w := newWorld(t)
		w.Fail(func(rw http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				_, _ = io.WriteString(rw, c.served)
			}
			return r.Method == http.MethodGet
		})
		_, err := w.get(c.file)
		require.ErrorIs(t, err, hub.ErrChecksum)
		blobs, err := os.ReadDir(w.cached("blobs"))
		require.NoError(t, err)
		assert.Empty(t, blobs)
		assert.NoDirExists(t, w.cached("snapshots"))
	}
}

func TestStalledDownloadTimesOut(t *testing.T) {
	w := newWorld(t)
	w.client.StallTimeout = 10 * time.Millisecond
	w.storeWith(func(rw http.ResponseWriter, r *http.Request) {
		sendPart(rw, r, 0)
		<-r.Context().Done()
	})
	_, err := w.get(weights)
	require.ErrorContains(t, err, "HF_HUB_DOWNLOAD_TIMEOUT")
}

func TestErrorsOmitTheSignedAddress(t *testing.T) {
	w := newWorld(t)
	w.storeWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, err := w.get(weights)
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "secret")
}

func TestCancelledDownloadKeepsItsBytes(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w.client.Progress = func(_ string, done, _ int64) {
		if done == 1000 {
			cancel()
		}
	}
	w.storeWith(func(rw http.ResponseWriter, r *http.Request) {
		sendPart(rw, r, 1000)
		<-r.Context().Done()
	})
	_, err := w.repo(hubtest.Repo).File(ctx, weights)
	require.ErrorIs(t, err, context.Canceled)

	w.Fail(nil)
	w.mustGet(weights)
	assert.Equal(t, []string{"", "bytes=1000-"}, w.rangesAsked())
}

func TestConcurrentRunsDownloadOnce(t *testing.T) {
	w := newWorld(t)
	var group sync.WaitGroup
	for range 8 {
		repo := w.repo(hubtest.Repo)
		for range 2 {
			group.Go(func() {
				got, err := content(t.Context(), repo, weights)
				if assert.NoError(t, err) {
					assert.Equal(t, files[weights], got)
				}
			})
		}
	}
	group.Wait()
	assert.Len(t, w.rangesAsked(), 1)
}

func TestWaitForAnotherProgramCanBeCancelled(t *testing.T) {
	w := newWorld(t)
	path := w.cached("../.locks/models--owner--model/" + weightsETag + ".lock")
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	other := flock.New(path)
	require.NoError(t, other.Lock())
	defer other.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := w.repo(hubtest.Repo).File(ctx, weights)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Empty(t, w.rangesAsked())
}

func TestUnwritableCacheNamesItsSetting(t *testing.T) {
	w := newWorld(t)
	w.putInCache("file", "")
	w.client.CacheDir = w.cached("file")
	_, err := w.get(config)
	require.ErrorContains(t, err, "HF_HUB_CACHE")
}
