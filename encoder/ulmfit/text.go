package ulmfit

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"persner/encoder"
	"persner/tokenize"
)

// A text is sentences in four bytes a word.
type text struct {
	words   []string // in normal form
	numbers []int32  // into words; each sentence is followed by endOfSentence
}

const endOfSentence = -1

func readText(ctx context.Context, sentences iter.Seq2[[]string, error], progress func(encoder.Progress)) (*text, error) {
	t, numbers := new(text), map[string]int32{}
	count := 0
	for sentence, err := range sentences {
		if count++; err == nil && count%4096 == 0 {
			progress(encoder.Progress{Stage: "reading words", Done: int64(len(t.numbers))})
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		for _, word := range sentence {
			number, known := numbers[word]
			if !known {
				if !utf8.ValidString(word) {
					return nil, fmt.Errorf("sentence %d: the word %.40q is not UTF-8", count, word)
				}
				word, number = strings.Clone(word), int32(len(t.words)) // it may be part of a long text
				numbers[word], t.words = number, append(t.words, tokenize.Persian.Apply(word))
			}
			t.numbers = append(t.numbers, number)
		}
		if len(sentence) > 0 {
			t.numbers = append(t.numbers, endOfSentence)
		}
	}
	return t, nil
}

func (t *text) counts() map[string]int {
	uses := make([]int, len(t.words))
	for _, number := range t.numbers {
		if number != endOfSentence {
			uses[number]++
		}
	}
	counts := map[string]int{}
	for number, word := range t.words {
		counts[word] += uses[number]
	}
	return counts
}

// A stream is a text as pieces, with the end piece between sentences.
type stream struct {
	ids   []int32
	words int // each end of a sentence counts as one
}

func (s stream) digest() []byte {
	digest := sha256.New()
	for part := range slices.Chunk(s.ids, 1<<16) {
		_ = binary.Write(digest, binary.LittleEndian, part) // a hash takes anything
	}
	return digest.Sum(nil)
}

// streams cuts the text into pieces, and holds out an even share of it in stretches of sentences.
func (t *text) streams(m *LanguageModel, holdout float64) (train, held stream) {
	const mostHeld = 50_000 // more would only take longer
	holdout = min(holdout, mostHeld/float64(len(t.numbers)))
	stretchWords := min(500, max(50, int(holdout*float64(len(t.numbers))/4)))
	pieces := make([][]int32, len(t.words))
	for number, word := range t.words {
		pieces[number] = m.appendPieces(nil, word)
	}
	total := 0
	for _, number := range t.numbers {
		if total++; number != endOfSentence {
			total += len(pieces[number]) - 1
		}
	}
	train.ids = make([]int32, 0, total) // growing would take several times the memory
	to, since := &train, 0
	for i, number := range t.numbers {
		to.words++
		if since++; number != endOfSentence {
			to.ids = append(to.ids, pieces[number]...)
			continue
		}
		if to.ids = append(to.ids, m.subwords.End()); since >= stretchWords {
			isDue := float64(held.words+stretchWords) <= holdout*float64(train.words+held.words)
			if to, since = &train, 0; isDue && i+stretchWords < len(t.numbers) {
				to = &held
			}
		}
	}
	return train, held
}

// rows returns how many rows of at most the given number the stream fills, and their length.
// Each row also needs the piece after its last, as a target.
func (s stream) rows(most int) (rows, length int) {
	const shortest = 16
	rows = max(1, min(most, len(s.ids)/shortest))
	return rows, (len(s.ids) - 1) / rows
}

// window returns the inputs and targets from start to end of each row. Backwards, the stream is read from its end.
func (s stream) window(d direction, rows, length, start, end int) (inputs, targets []int32) {
	at := func(i int) int32 {
		if d == backward {
			return s.ids[len(s.ids)-1-i]
		}
		return s.ids[i]
	}
	for row := range rows {
		for i := row*length + start; i < row*length+end; i++ {
			inputs, targets = append(inputs, at(i)), append(targets, at(i+1))
		}
	}
	return inputs, targets
}
