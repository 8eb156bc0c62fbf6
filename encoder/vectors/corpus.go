package vectors

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"persner/encoder"
	"persner/tokenize"
)

// A corpus is the text as numbers of words.
type corpus struct {
	words  []string // the commonest first
	counts []int
	// chunks hold the sentences, each followed by a boundary. Words that are too
	// rare are gone, so their neighbours meet.
	chunks [][]int32
}

const (
	boundary   = -1
	chunkWords = 8192
)

// A tally numbers words as they come.
type tally struct {
	corpus
	numbers map[string]int32 // of normal forms and of other spellings
}

func (t *tally) number(word string) (int32, error) {
	if number, known := t.numbers[word]; known {
		return number, nil
	}
	if !isWord(word) {
		return 0, fmt.Errorf("the word %.40q is empty, too long or not one line of text", word)
	}
	word = strings.Clone(word) // it may be part of a long text
	normal := tokenize.Persian.Apply(word)
	number, known := t.numbers[normal]
	if !known {
		number = int32(len(t.words))
		t.words, t.counts, t.numbers[normal] = append(t.words, normal), append(t.counts, 0), number
	}
	t.numbers[word] = number
	return number, nil
}

func (t *tally) add(sentence []string) error {
	for part := range slices.Chunk(sentence, chunkWords-1) {
		if len(t.chunks) == 0 || len(t.chunks[len(t.chunks)-1])+len(part) >= chunkWords {
			t.chunks = append(t.chunks, make([]int32, 0, chunkWords))
		}
		chunk := t.chunks[len(t.chunks)-1]
		for _, word := range part {
			number, err := t.number(word)
			if err != nil {
				return err
			}
			t.counts[number]++
			chunk = append(chunk, number)
		}
		t.chunks[len(t.chunks)-1] = append(chunk, boundary)
	}
	return nil
}

func (t *training) readCorpus(sentences iter.Seq2[[]string, error]) error {
	all := tally{numbers: map[string]int32{}}
	var count, words int64
	for sentence, err := range sentences {
		if err != nil {
			return err
		}
		if count++; count%4096 == 1 {
			t.Progress(encoder.Progress{Stage: "reading words", Done: words})
			if err := t.ctx.Err(); err != nil {
				return err
			}
		}
		if err := all.add(sentence); err != nil {
			return fmt.Errorf("sentence %d: %w", count, err)
		}
		words += int64(len(sentence))
	}
	if t.corpus = all.commonest(t.MinCount, t.MaxWords); len(t.words) < 2 {
		return fmt.Errorf("%w: of its %d words, fewer than two occur %d times; give more, or lower min_count", ErrTooLittleText, words, t.MinCount)
	}
	if !slices.ContainsFunc(t.chunks, hasNeighbours) {
		return fmt.Errorf("%w: no word has a neighbour; give running text, not a word on each line", ErrTooLittleText)
	}
	t.Progress(encoder.Progress{Message: fmt.Sprintf("%d words, %d different ones, of which %d get a vector", words, len(all.words), len(t.words))})
	return nil
}

func hasNeighbours(chunk []int32) bool {
	for i := 1; i < len(chunk); i++ {
		if chunk[i-1] != boundary && chunk[i] != boundary {
			return true
		}
	}
	return false
}

// commonest renumbers the chunks in place.
func (t *tally) commonest(minCount, maxWords int) corpus {
	var kept []int
	for old, count := range t.counts {
		if count >= minCount {
			kept = append(kept, old)
		}
	}
	slices.SortFunc(kept, func(a, b int) int { return cmp.Or(t.counts[b]-t.counts[a], a-b) })
	const dropped = -2
	c, numbers := corpus{chunks: t.chunks}, slices.Repeat([]int32{dropped}, len(t.words))
	for number, old := range kept[:min(len(kept), maxWords)] {
		c.words, c.counts, numbers[old] = append(c.words, t.words[old]), append(c.counts, t.counts[old]), int32(number)
	}
	for i, chunk := range c.chunks {
		for j, old := range chunk {
			if old != boundary {
				chunk[j] = numbers[old]
			}
		}
		c.chunks[i] = slices.DeleteFunc(chunk, func(number int32) bool { return number == dropped })
	}
	return c
}
