package bench

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"persner/dataset"
	"persner/internal/corpora"
)

// peer runs a script on as many cores as GOMAXPROCS, and returns the JSON object of its last line.
func peer(b *testing.B, script string, args ...string) map[string]float64 {
	b.Helper()
	environment := ".venv-peers"
	if script == "gensim_peer.py" {
		environment = ".venv-gensim"
	}
	python, err := exec.LookPath(environment + "/bin/python")
	if err != nil {
		b.Skip(`the peers are not installed: run "make bench"`)
	}
	command := exec.CommandContext(b.Context(), python, append([]string{script}, args...)...)
	command.Env = os.Environ()
	for _, name := range []string{"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"} {
		command.Env = append(command.Env, name+"="+strconv.Itoa(runtime.GOMAXPROCS(0)))
	}
	var log bytes.Buffer
	command.Stderr = &log
	out, err := command.Output()
	require.NoError(b, err, log.String())
	out = bytes.TrimSpace(out)
	var figures map[string]float64
	require.NoError(b, json.Unmarshal(out[bytes.LastIndexByte(out, '\n')+1:], &figures))
	return figures
}

// compare reports our rate, each peer's, and ours over theirs.
func compare(b *testing.B, unit string, ours float64, peers map[string]float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, unit)
	for _, name := range slices.Sorted(maps.Keys(peers)) {
		b.ReportMetric(peers[name], name+"-"+unit)
		b.ReportMetric(ours/peers[name], "x-"+name)
	}
}

// fastest returns the seconds that the quickest of some runs took.
func fastest(runs int, work func()) float64 {
	best := math.Inf(1)
	for range runs {
		start := time.Now()
		work()
		best = min(best, time.Since(start).Seconds())
	}
	return best
}

// onCores limits the rest of the benchmark, and its peers, to n cores.
func onCores(b *testing.B, n int) {
	before := runtime.GOMAXPROCS(n)
	b.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func corpus(b *testing.B, name string) []dataset.Sentence {
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{Pool: true}, corpora.Path(b, name))
	require.NoError(b, err)
	return sentences
}

func wordsOf(sentences []dataset.Sentence) [][]string {
	words := make([][]string, len(sentences))
	for i, s := range sentences {
		words[i] = s.Words
	}
	return words
}

// saved writes sentences where common.read_sentences can read them.
func saved(b *testing.B, sentences []dataset.Sentence) string {
	var text bytes.Buffer
	require.NoError(b, dataset.Write(&text, dataset.JSONL, sentences))
	path := filepath.Join(b.TempDir(), "sentences.jsonl")
	require.NoError(b, os.WriteFile(path, text.Bytes(), 0o600))
	return path
}
