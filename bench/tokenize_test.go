package bench

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/dataset"
	"persner/encoder/sparse"
	"persner/internal/checkpoint"
	"persner/internal/corpora"
	"persner/internal/parallel"
	"persner/tokenize"
)

// BenchmarkSubwords cuts a corpus into pieces, both sides starting with an empty cache.
// In "distinct", no word comes twice, so the cache never helps.
func BenchmarkSubwords(b *testing.B) {
	arman := corpus(b, "arman/test_fold1.txt")
	inputs := []struct {
		name      string
		sentences []dataset.Sentence
	}{{"arman", arman}, {"distinct", distinctWords(corpus(b, "arman/train_fold1.txt"))}}
	for _, model := range []string{"google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base"} {
		for _, input := range inputs {
			for _, cores := range slices.Compact([]int{1, runtime.GOMAXPROCS(0)}) {
				b.Run(fmt.Sprintf("%s/%s/cores=%d", filepath.Base(model), input.name, cores), func(b *testing.B) {
					onCores(b, cores)
					compareSubwords(b, tokenizerFolder(b, model), input.sentences)
				})
			}
		}
	}
}

func distinctWords(sentences []dataset.Sentence) (distinct []dataset.Sentence) {
	all := slices.Concat(wordsOf(sentences)...)
	slices.Sort(all)
	for words := range slices.Chunk(slices.Compact(all), 30) {
		distinct = append(distinct, dataset.Sentence{Words: words})
	}
	return distinct
}

// tokenizerFolder returns a folder with a model's tokenizer.json, for both sides to read.
func tokenizerFolder(b *testing.B, model string) string {
	source, err := checkpoint.Open(b.Context(), model, nil)
	require.NoError(b, err)
	files, err := source.Tokenizer(b.Context())
	require.NoError(b, err)
	text, err := fs.ReadFile(files, "tokenizer.json")
	require.NoError(b, err)
	folder := b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(folder, "tokenizer.json"), text, 0o600))
	return folder
}

func compareSubwords(b *testing.B, folder string, sentences []dataset.Sentence) {
	batches := slices.Collect(slices.Chunk(wordsOf(sentences), 32))
	seconds := math.Inf(1)
	var pieces atomic.Int64
	for range 3 {
		subwords, err := tokenize.LoadSubwords(os.DirFS(folder))
		require.NoError(b, err)
		pieces.Store(0)
		runtime.GC() // of what loading left
		seconds = min(seconds, fastest(1, func() {
			require.NoError(b, parallel.Try(b.Context(), len(batches), func(i int) error {
				var ids []int32
				for _, sentence := range batches[i] {
					for _, word := range sentence {
						ids = subwords.AppendPieces(ids, word)
					}
				}
				pieces.Add(int64(len(ids)))
				return nil
			}))
		}))
	}
	theirs := peer(b, "tokenizers_peer.py", filepath.Join(folder, "tokenizer.json"), saved(b, sentences))
	require.Equal(b, int64(theirs["pieces"]), pieces.Load())
	words := float64(dataset.Count(sentences).Words)
	compare(b, "words/s", words/seconds, map[string]float64{"tokenizers": words / theirs["seconds"]})
}

func newsText(b *testing.B) string {
	text, err := os.ReadFile(corpora.Path(b, "raw/research-news.txt"))
	require.NoError(b, err)
	return string(text)
}

// atTextSizes times work on 5 and 50 MB of a text, repeated as need be.
func atTextSizes(b *testing.B, name, unit string, work func(word tokenize.Word)) {
	for _, size := range []int{5e6, 50e6} {
		b.Run(fmt.Sprintf("%s/%dMB", name, size/1e6), func(b *testing.B) {
			text := strings.ToValidUTF8(strings.Repeat(unit, size/len(unit)+1)[:size], "")
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				words, err := tokenize.Words(text)
				require.NoError(b, err)
				for word := range words {
					work(word)
				}
			}
		})
	}
}

func BenchmarkSplitText(b *testing.B) {
	news, ignore := newsText(b), func(tokenize.Word) {}
	atTextSizes(b, "news", news, ignore)
	atTextSizes(b, "one-line-no-full-stop", strings.NewReplacer("\n", " ", "\r", "", ".", "", "!", "", "?", "", "؟", "").Replace(news), ignore)
	atTextSizes(b, "one-word", "ب", ignore)
}

// BenchmarkNormalForm includes the splitting, which BenchmarkSplitText times alone.
func BenchmarkNormalForm(b *testing.B) {
	news, apply := newsText(b), func(word tokenize.Word) { tokenize.Persian.Apply(word.Text) }
	atTextSizes(b, "news", news, apply)
	atTextSizes(b, "arabic-keyboard", strings.NewReplacer("ی", "ي", "ک", "ك").Replace(news), apply)
}

// BenchmarkSplitterLoss reports the phrase F1 that is lost when a model reads
// running text in place of a corpus's own words and sentences. The model is
// $PERSNER_MODEL, or else a sparse one trained on the other folds.
func BenchmarkSplitterLoss(b *testing.B) {
	for _, c := range []struct {
		name, test string
		train      []string
	}{
		{"arman", "arman/test_fold1.txt", []string{"arman/train_fold1.txt"}},
		{"peyma", "peyma/fold1", []string{"peyma/fold2", "peyma/fold3"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			reportSplitterLoss(b, splitterModel(b, c.train), corpus(b, c.test))
		})
	}
}

func splitterModel(b *testing.B, corpusNames []string) *persner.Recognizer {
	if path := os.Getenv("PERSNER_MODEL"); path != "" {
		model, err := persner.Load(path)
		require.NoError(b, err)
		return model
	}
	var sentences []dataset.Sentence
	for _, name := range corpusNames {
		sentences = append(sentences, corpus(b, name)...)
	}
	model, err := persner.Train(b.Context(), sparse.New(), sentences, persner.TrainOptions{Seed: 1})
	require.NoError(b, err)
	return model
}

// typingLayouts give what is typed after the i-th sentence, by its last word.
var typingLayouts = map[string]func(i int, last string) string{
	"lines": func(int, string) string { return "\n" },
	// Five sentences, or fewer if one has no end mark, as a headline has not.
	"paragraphs": func(i int, last string) string {
		if i%5 == 4 || !strings.ContainsAny(last, ".!?؟") {
			return "\n"
		}
		return " "
	},
	// The worst case: nothing shows where a headline ends.
	"one-line": func(int, string) string { return " " },
}

func reportSplitterLoss(b *testing.B, model *persner.Recognizer, sentences []dataset.Sentence) {
	spans, err := model.RecognizeWords(b.Context(), wordsOf(sentences))
	require.NoError(b, err)
	b.ReportMetric(0, "ns/op")
	for name, layout := range typingLayouts {
		text, offsets := retype(sentences, layout)
		gold, fromWords, fromText := phrases{}, phrases{}, phrases{}
		for i, at := range offsets {
			for _, s := range dataset.Spans(sentences[i].Tags) {
				gold.add(s.Type, at[s.Start].Start, at[s.End-1].End)
			}
			for _, s := range spans[i] {
				fromWords.add(s.Type, at[s.Start].Start, at[s.End-1].End)
			}
		}
		entities, err := model.Recognize(b.Context(), text)
		require.NoError(b, err)
		for _, e := range entities {
			fromText.add(e.Type, e.Start, e.End)
		}
		own := gold.f1(fromWords)
		b.ReportMetric(own, "own-words-F1")
		b.ReportMetric(own-gold.f1(fromText), name+"-F1-lost")
	}
}

// retype writes sentences as a person would type them, and returns where each word lies.
func retype(sentences []dataset.Sentence, layout func(int, string) string) (string, [][]dataset.Offset) {
	var text strings.Builder
	offsets := make([][]dataset.Offset, len(sentences))
	for i, s := range sentences {
		spaceDue, quoted := false, false
		for _, word := range s.Words {
			opens, closes := strings.Trim(word, "«([{“") == "", strings.Trim(word, ".،,:؛؟?!…»)]}”٪%") == ""
			if word == `"` {
				opens, closes, quoted = !quoted, quoted, !quoted
			}
			if spaceDue && !closes {
				text.WriteByte(' ')
			}
			// A stray ZWNJ at a word's edge is typed, but is no part of a phrase.
			word = strings.ReplaceAll(word, " ", "\u200c")
			start := text.Len() + len(word) - len(strings.TrimLeft(word, "\u200c"))
			offsets[i] = append(offsets[i], dataset.Offset{Start: start, End: start + len(strings.Trim(word, "\u200c"))})
			text.WriteString(word)
			spaceDue = !opens
		}
		text.WriteString(layout(i, s.Words[len(s.Words)-1]))
	}
	return text.String(), offsets
}

// phrases holds, for each type, its spans in bytes.
type phrases map[string]map[[2]int]bool

// add knows a type by its first three letters, so that Arman's pers is another model's PER.
func (p phrases) add(entityType string, start, end int) {
	key := strings.ToUpper(fmt.Sprintf("%.3s", entityType))
	if p[key] == nil {
		p[key] = map[[2]int]bool{}
	}
	p[key][[2]int{start, end}] = true
}

// f1 scores found against p, over the types that both have.
func (p phrases) f1(found phrases) float64 {
	right, both := 0, 0
	for key, spans := range found {
		if gold := p[key]; gold != nil {
			both += len(gold) + len(spans)
			for span := range spans {
				if gold[span] {
					right++
				}
			}
		}
	}
	return 200 * float64(right) / float64(both)
}
