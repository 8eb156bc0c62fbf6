package vectors

import (
	"fmt"
	"iter"
	"math"
	"unicode/utf8"
)

// ngrams are fastText's subwords: the stretches of shortest to longest
// characters in "<word>", each hashed to a bucket.
type ngrams struct{ shortest, longest, buckets int }

const (
	longestNgram = 32
	// endOfLine is fastText's word for a line break. It has no subwords.
	endOfLine = "</s>"
)

func (n ngrams) validate() error {
	if n.shortest < 0 || n.shortest > n.longest || n.longest < 1 || n.longest > longestNgram || n.buckets < 1 || n.buckets > math.MaxInt32 {
		return fmt.Errorf("subwords of %d to %d characters in %d buckets, want lengths of 1 to %d and at least one bucket",
			n.shortest, n.longest, n.buckets, longestNgram)
	}
	return nil
}

func (n ngrams) of(word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if n.buckets == 0 || word == endOfLine || word == "" {
			return
		}
		text := "<" + word + ">"
		for start := range len(text) {
			if !utf8.RuneStart(text[start]) {
				continue
			}
			hash, length := uint32(2166136261), 0
			for end := start + 1; end <= len(text) && length < n.longest; end++ {
				// FNV-1a, but fastText extends the sign of each byte.
				hash = (hash ^ uint32(int8(text[end-1]))) * 16777619
				if end < len(text) && !utf8.RuneStart(text[end]) {
					continue
				}
				length++
				loneBracket := length == 1 && (start == 0 || end == len(text))
				if length >= n.shortest && !loneBracket && !yield(int(hash%uint32(n.buckets))) {
					return
				}
			}
		}
	}
}
