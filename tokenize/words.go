package tokenize

import (
	"fmt"
	"iter"
	"unicode/utf8"
)

// MaxWordBytes is the length of the longest word that [Words] yields. A longer
// run of characters is cut into several words.
const MaxWordBytes = 1024

// Word is a word, number, link, emoji or punctuation mark in a text. It holds a
// space only before a suffix that was typed apart, as in "کتاب ها".
type Word struct {
	Text       string // text[Start:End]
	Start, End int    // byte offsets
	Last       bool   // the word ends its sentence
}

// InvalidUTF8Error reports text that is not UTF-8.
type InvalidUTF8Error struct {
	Offset int // of the first byte that is no part of a character
}

func (e *InvalidUTF8Error) Error() string {
	return fmt.Sprintf("invalid UTF-8 at byte %d: convert the text to UTF-8", e.Offset)
}

// Words returns the words of text in order, or an [*InvalidUTF8Error].
// Only white space and invisible characters lie between them.
//
// The sequence finds each word when asked for it, without allocating, in time
// linear in the text. It can be ranged over more than once. A sentence ends at
// closing punctuation or a line break, never because it is long.
func Words(text string) (iter.Seq[Word], error) {
	if err := checkUTF8(text); err != nil {
		return nil, err
	}
	return func(yield func(Word) bool) {
		s := scanner{text: text}
		var state sentence
		var held Word // until the next word shows whether it is the last
		for {
			t, ok := s.next()
			if !ok {
				break
			}
			held.Last = state.endsBefore(t)
			if held.End > 0 && !yield(held) {
				return
			}
			held = Word{Text: text[t.start:t.end], Start: t.start, End: t.end}
		}
		if held.End > 0 {
			held.Last = true
			yield(held)
		}
	}, nil
}

// Split returns the sentences of text, as [Words] finds them. None is empty.
func Split(text string) ([][]Word, error) {
	words, err := Words(text)
	if err != nil {
		return nil, err
	}
	var sentences [][]Word
	var current []Word
	for word := range words {
		current = append(current, word)
		if word.Last {
			// The next sentence takes the spare capacity.
			n := len(current)
			sentences, current = append(sentences, current[:n:n]), current[n:]
		}
	}
	return sentences, nil
}

func checkUTF8(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return &InvalidUTF8Error{Offset: offset}
		}
		offset += size
	}
}
