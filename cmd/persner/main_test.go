package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/active"
	"persner/dataset"
	"persner/encoder/torch"
	"persner/metrics"
)

const (
	trainFile = "../../testdata/train.conll"
	testFile  = "../../testdata/test.conll"
	rawFile   = "../../testdata/raw.txt"
	toyModel  = "../../testdata/format1/sparse.model"
)

type result struct {
	out, log string
	status   int
}

func call(t *testing.T, stdin string, args ...string) result {
	var out, log bytes.Buffer
	status := run(t.Context(), args, strings.NewReader(stdin), &out, &log)
	return result{out.String(), log.String(), status}
}

func ok(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	r := call(t, stdin, args...)
	require.Zero(t, r.status, r.log)
	return r
}

func decoded[T any](t *testing.T, text string) (value T) {
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func phraseF1(t *testing.T, model string) float64 {
	return decoded[metrics.Report](t, ok(t, "", "eval", "--json", "--model", model, testFile).out).Phrase.F1
}

func TestTag(t *testing.T) {
	const text = "علی رضایی در اصفهان زندگی می‌کند.\n\n"
	lines := strings.Split(ok(t, text, "tag").out, "\n")
	require.Len(t, lines, 3)
	assert.Contains(t, lines[0], `{"text":"اصفهان","type":"LOC","start":13,"end":19,"score":`)
	assert.Contains(t, ok(t, text, "tag", "--model", toyModel, "--format", "conll", "-").out, "علی\tB-PER\nرضایی\tI-PER\nدر\tO\n")
	page := ok(t, "", "tag", "--model", toyModel, "--format", "html", rawFile, rawFile).out
	assert.Equal(t, 1, strings.Count(page, `dir="rtl"`))
	assert.Equal(t, 300, strings.Count(page, "<p>"))
}

func TestTrainEvalScoreAndQuantize(t *testing.T) {
	folder := t.TempDir()
	names, predictions := filepath.Join(folder, "names.txt"), filepath.Join(folder, "predictions")
	require.NoError(t, os.WriteFile(names, []byte("سارا\nمریم\n"), 0o600))
	for _, arch := range []string{"sparse", "nb", "lr", "svm", "vote"} {
		model := filepath.Join(folder, arch)
		ok(t, "", "train", "--arch", arch, "--gazetteer", names, "--out", model, trainFile)
		ok(t, "", "quantize", "--out", model+".int8", model)
		assert.Greater(t, phraseF1(t, model+".int8"), 80.0, arch)
	}
	evaluated := ok(t, "", "eval", "--model", filepath.Join(folder, "nb"), "--predictions", predictions, testFile)
	assert.Equal(t, evaluated.out, ok(t, "", "score", predictions).out)
}

func TestCombine(t *testing.T) {
	both := filepath.Join(t.TempDir(), "both")
	ok(t, "", "combine", "--out", both, toyModel, "../../testdata/format1/bilstm.model")
	assert.Greater(t, phraseF1(t, both), 90.0)
	assert.Contains(t, call(t, "", "combine", "--out", both, toyModel).log, "two or more")
	assert.Contains(t, call(t, "", "combine", "--out", both, toyModel, both).log, "input")
}

func TestEvalNamesTheTypesThatDiffer(t *testing.T) {
	const corpus = "سارا B-pers\nبه O\nیزد B-loc\nرفت O\n"
	r := ok(t, corpus, "eval", "--json", "--model", toyModel, "-")
	assert.Contains(t, r.log, "only the corpus has the types pers")
	assert.Contains(t, r.log, "only the model has the types ORG, PER")
	assert.InDelta(t, 50, decoded[metrics.Report](t, r.out).Phrase.F1, 1e-9)
	r = ok(t, corpus, "eval", "--json", "--model", toyModel, "--map", "pers=PER", "--types", "PER,LOC", "-")
	assert.Empty(t, r.log)
	assert.InDelta(t, 100, decoded[metrics.Report](t, r.out).Phrase.F1, 1e-9)
	r = ok(t, corpus, "eval", "--model", toyModel, "--map", "prs=PER", "--types", "PRE,LOC", "-")
	assert.Contains(t, r.log, "--map names prs,")
	assert.Contains(t, r.log, "--types names PRE,")
}

func TestMistakesGetTheirCauseAndNoOutput(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for cause, args := range map[string][]string{
		"absent.txt":            {"tag", rawFile, "absent.txt"},
		"--encoding":            {"convert", "--to", "conll", "../../dataset/testdata/refused/windows-1256.txt"},
		"--skip-broken":         {"convert", "--to", "conll", "../../dataset/testdata/refused/bad-tag-line-3.txt"},
		"read as input":         {"train", "--out", filepath.Join(filepath.Dir(out), "model"), filepath.Dir(out)},
		"labelled corpus":       {"vectors", "--out", out, trainFile},
		"only .gz":              {"vectors", "--out", out + ".bz2", rawFile},
		"--epochs must":         {"train", "--epochs", "0", "--out", out, trainFile},
		"also an input":         {"train", "--out", trainFile, trainFile},
		"nowhere":               {"train", "--out", filepath.Join(out, "nowhere", "model"), trainFile},
		"no such setting":       {"train", "--out", out, "--set", "speed=11", trainFile},
		"takes no --from":       {"train", "--out", out, "--from", "x", trainFile},
		"not a persner model":   {"tag", "--model", trainFile},
		"one of --test":         {"crossval", trainFile},
		".svg or .png":          {"simulate", "--strategy", "nlc", "--plot", out + ".gif", "--test", testFile, trainFile},
		"needs a model":         {"select", "--model", "none", "--strategy", "nlc", rawFile},
		"nothing is left":       {"select", "--model", "none", "--labelled", rawFile, rawFile},
		"unknown flag --\ufffd": {"tag", "--\x1b[2J"},
	} {
		r := call(t, "", args...)
		assert.NotZero(t, r.status, cause)
		assert.Contains(t, r.log, cause)
		assert.Empty(t, r.out, cause)
		assert.NoFileExists(t, out)
	}
}

func TestCrossval(t *testing.T) {
	table := ok(t, "", "crossval", "--folds", "3", trainFile).out
	assert.Regexp(t, `PER +\d+\.\d\d ± \d+\.\d\d`, table)
	summary := decoded[struct{ Summary metrics.Summary }](t, ok(t, "", "crossval", "--json", "--parts", trainFile, testFile).out).Summary
	assert.Equal(t, 2, summary.Runs)
}

func TestSimulate(t *testing.T) {
	plot := filepath.Join(t.TempDir(), "curves.svg")
	args := []string{"simulate", "--strategy", "nlc,default", "--test", testFile, "--step-words", "60", "--rounds", "2", "--epochs", "20", trainFile}
	points := decoded[[]active.Point](t, ok(t, "", append(args, "--json", "--plot", plot)...).out)
	require.Len(t, points, 6)
	for i, p := range points {
		if p.Round > 0 {
			assert.InDelta(t, 55, p.Words-points[i-1].Words, 5)
		}
	}
	picture, err := os.ReadFile(plot)
	require.NoError(t, err)
	assert.Contains(t, string(picture), "Words labelled")
	assert.Contains(t, ok(t, "", append(args, "--supervised")...).out, "kept")
}

func TestASelectedBatchReadsBackWithItsContextUnlabelled(t *testing.T) {
	folder := t.TempDir()
	var batches []string
	for _, format := range []string{"conll", "doccano", "labelstudio"} {
		batch, config := filepath.Join(folder, format), filepath.Join(folder, "config.xml")
		args := []string{"select", "--model", toyModel, "--previous", toyModel, "--words", "50", "--to", format, "--out", batch, "--config", config, rawFile}
		r := ok(t, "", append(args, batches...)...)
		assert.Contains(t, r.log, "agree to an F1 of 100.0")
		assert.FileExists(t, config)
		batches = append(batches, "--labelled", batch)
	}
	all, err := dataset.ReadPaths(dataset.ReadOptions{Pool: true}, batches[1], batches[3], batches[5])
	require.NoError(t, err)
	keys := map[string]bool{}
	for _, s := range all {
		keys[s.Key()] = true
	}
	assert.Len(t, keys, len(all))
	for _, batch := range []string{batches[1], batches[3]} {
		sentences, err := dataset.ReadPaths(dataset.ReadOptions{}, batch)
		require.NoError(t, err)
		counts := dataset.Count(sentences)
		assert.InDelta(t, 45, counts.Words-counts.Unlabelled, 5)
		assert.Equal(t, batch == batches[3], counts.Unlabelled > 0, "only the first round asks for whole sentences")
	}
}

func TestNetworks(t *testing.T) {
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	ok(t, "", "vectors", "--kind", "glove", "--set", "dim=8,min_count=1", "--out", in("words.vec"), rawFile)
	if _, err := torch.New(torch.Options{}); err != nil {
		r := call(t, "", "train", "--arch", "bert", "--out", in("bert"), trainFile)
		assert.Equal(t, 1, r.status)
		assert.Contains(t, r.log, "make build")
		return
	}
	require.NoError(t, os.WriteFile(in("legacy.vec"), []byte("2 2\n\xd3\xe1\xc7\xe3 1 2\n\xe3\xe4 3 4\n"), 0o600))
	refusal := call(t, "", "train", "--arch", "bilstm", "--from", in("legacy.vec"), "--out", in("bilstm"), trainFile).log
	assert.Contains(t, refusal, "save it as UTF-8")
	assert.NotContains(t, refusal, "The flag for that")

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // such small products only lose by threads
	assert.Contains(t, ok(t, "", "pretrain", "--set", "embedding=16,hidden=16,holdout=0.4", "--out", in("language"), rawFile).log, "perplexity")
	ok(t, "", "pretrain", "--from", in("language"), "--out", in("tuned"), rawFile)
	for model, args := range map[string][]string{
		"ulmfit":  {"train", "--arch", "ulmfit", "--from", in("tuned"), "--rate", "0.02", "--set", "join=8", trainFile},
		"bilstm":  {"train", "--arch", "bilstm", "--from", in("words.vec"), "--rate", "0.02", "--softmax", "--set", "hidden=16,tune=false,spelling=8", trainFile},
		"student": {"distill", "--teacher", toyModel, "--from", "../../encoder/bert/testdata/bert", "--rate", "0.005", "--set", "head_rate=1", trainFile, rawFile},
	} {
		ok(t, "", append(args, "--epochs", "15", "--out", in(model))...)
		assert.Greater(t, phraseF1(t, in(model)), 70.0, model)
	}
}
