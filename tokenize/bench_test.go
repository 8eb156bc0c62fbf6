package tokenize_test

import (
	"os"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/internal/corpora"
	"persner/tokenize"
)

var benchCheckpoints = []string{
	"google-bert/bert-base-multilingual-cased", "google-bert/bert-base-uncased",
	"FacebookAI/xlm-roberta-base", "FacebookAI/roberta-base",
}

func reportWords(b *testing.B, count int) {
	b.ReportMetric(float64(count)*float64(b.N)/b.Elapsed().Seconds(), "words/s")
}

func armanWithoutBlanks(b *testing.B) []string {
	return slices.DeleteFunc(armanWords(b), func(word string) bool { return word == "" })
}

func BenchmarkWords(b *testing.B) {
	data, err := os.ReadFile(corpora.Path(b, "raw/research-news.txt"))
	require.NoError(b, err)
	text, count := string(data), 0
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		words, _ := tokenize.Words(text)
		count = 0
		for range words {
			count++
		}
	}
	reportWords(b, count)
}

func BenchmarkPersian(b *testing.B) {
	words := armanWithoutBlanks(b)
	for b.Loop() {
		for _, word := range words {
			tokenize.Persian.Apply(word)
		}
	}
	reportWords(b, len(words))
}

// eachStoredCheckpoint runs bench on the binary form of each published tokenizer.
func eachStoredCheckpoint(b *testing.B, bench func(b *testing.B, data []byte)) {
	for _, name := range benchCheckpoints {
		b.Run(path.Base(name), func(b *testing.B) { bench(b, marshal(b, load(b, name))) })
	}
}

// BenchmarkAppendPieces cuts all of Arman, each time from a cold cache.
func BenchmarkAppendPieces(b *testing.B) {
	words := armanWithoutBlanks(b)
	eachStoredCheckpoint(b, func(b *testing.B, data []byte) {
		var ids []int32
		for b.Loop() {
			b.StopTimer()
			subwords := unmarshal(b, data)
			b.StartTimer()
			for _, word := range words {
				ids = subwords.AppendPieces(ids[:0], word)
			}
		}
		reportWords(b, len(words))
	})
}

func BenchmarkUnmarshalSubwords(b *testing.B) {
	eachStoredCheckpoint(b, func(b *testing.B, data []byte) {
		for b.Loop() {
			unmarshal(b, data)
		}
		b.ReportMetric(float64(len(data)), "stored-bytes")
	})
}
