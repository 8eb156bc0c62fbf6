package tokenize_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"persner/tokenize"
)

// BenchmarkWorstCases would show a rule that rereads its window for each word: it would be hundreds of times slower.
func BenchmarkWorstCases(b *testing.B) {
	for _, unit := range longUnits {
		b.Run(fmt.Sprintf("%+q", unit), func(b *testing.B) {
			text := strings.Repeat(unit, 1<<20/len(unit))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				words, _ := tokenize.Words(text)
				words(func(tokenize.Word) bool { return true })
			}
		})
	}
}

func BenchmarkUnmarshalSubwords(b *testing.B) {
	for _, name := range []string{"google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base", "FacebookAI/roberta-base"} {
		b.Run(path.Base(name), func(b *testing.B) {
			data := marshal(b, load(b, name))
			for b.Loop() {
				unmarshal(b, data)
			}
			b.ReportMetric(float64(len(data)), "stored-bytes")
		})
	}
}
