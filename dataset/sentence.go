package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"persner/tokenize"
)

// A Sentence is a list of words and, if it is labelled, their tags.
type Sentence struct {
	Words []string
	// Tags holds an IOB2 tag or [Unlabelled] for each word. It is nil for a
	// sentence without labels.
	Tags []string
	// Unmarked lists types that the sentence's corpus does not mark, so that an
	// O may hide one.
	Unmarked []string

	// Text is the raw text that the words were cut from, if that is known.
	// Words[i] is then Text[Offsets[i].Start:Offsets[i].End].
	Text    string
	Offsets []Offset
}

// An Offset is a range of bytes in a text. End is exclusive.
type Offset struct{ Start, End int }

// FromText splits raw text into sentences without labels. Each keeps its part
// of the text.
func FromText(text string) ([]Sentence, error) {
	split, err := tokenize.Split(text)
	if err != nil {
		return nil, err
	}
	sentences := make([]Sentence, len(split))
	for i, words := range split {
		offsets := make([]Offset, len(words))
		for j, word := range words {
			offsets[j] = Offset{word.Start, word.End}
		}
		sentences[i] = excerpt(text, offsets)
	}
	return sentences, nil
}

// sentenceAt returns the sentence whose words lie at offsets in text.
func sentenceAt(text string, offsets []Offset) Sentence {
	words := make([]string, len(offsets))
	for i, at := range offsets {
		words[i] = text[at.Start:at.End]
	}
	return Sentence{Words: words, Text: text, Offsets: offsets}
}

// excerpt is sentenceAt without the text before the first word and after the
// last. It shifts offsets in place.
func excerpt(text string, offsets []Offset) Sentence {
	start, end := offsets[0].Start, offsets[len(offsets)-1].End
	for i, at := range offsets {
		offsets[i] = Offset{at.Start - start, at.End - start}
	}
	return sentenceAt(text[start:end], offsets)
}

// Key identifies the sentence however it was typed or split: it is the words in
// normal form, run together without spaces or ZWNJ. Tags play no part.
func (s Sentence) Key() string {
	size := 0
	for _, word := range s.Words {
		size += len(word)
	}
	var key strings.Builder
	key.Grow(size)
	for _, word := range s.Words {
		for part := range strings.SplitSeq(tokenize.Persian.Apply(word), "\u200c") {
			key.WriteString(strings.ReplaceAll(part, " ", ""))
		}
	}
	return key.String()
}

// Clone returns a copy that shares no memory with s. Sentences from a reader
// point into large blocks of their file, so clone the few that you keep from a
// stream.
func (s Sentence) Clone() Sentence {
	words := slices.Clone(s.Words)
	for i, word := range words {
		words[i] = strings.Clone(word)
	}
	return Sentence{
		Words: words, Tags: slices.Clone(s.Tags), Unmarked: slices.Clone(s.Unmarked),
		Text: strings.Clone(s.Text), Offsets: slices.Clone(s.Offsets),
	}
}

// validate reports why s could not be written and read back.
func (s Sentence) validate() error {
	if len(s.Words) == 0 {
		return errors.New("it has no words")
	}
	if len(s.Words) > MaxSentenceWords {
		return errLongSentence
	}
	for _, word := range s.Words {
		if !utf8.ValidString(word) {
			return fmt.Errorf("the word %s is not UTF-8", quote(word))
		}
		if err := checkWord(word); err != nil {
			return err
		}
	}
	for _, name := range s.Unmarked {
		if err := checkType(name); err != nil {
			return err
		}
	}
	return errors.Join(s.validateTags(), s.validateOffsets())
}

func (s Sentence) validateTags() error {
	if s.Tags != nil && len(s.Tags) != len(s.Words) {
		return errUneven(len(s.Words), len(s.Tags))
	}
	for _, tag := range s.Tags {
		if tag == Outside || tag == Unlabelled {
			continue
		}
		if !strings.HasPrefix(tag, "B-") && !strings.HasPrefix(tag, "I-") {
			return fmt.Errorf("%s is not an IOB2 tag; write O, B-TYPE or I-TYPE", quote(tag))
		}
		if err := checkType(tag[2:]); err != nil {
			return err
		}
	}
	return nil
}

func (s Sentence) validateOffsets() error {
	if s.Text == "" && s.Offsets == nil {
		return nil
	}
	if len(s.Offsets) != len(s.Words) || !utf8.ValidString(s.Text) {
		return errors.New("its text must be UTF-8, with one offset for each word")
	}
	end := 0
	for i, at := range s.Offsets {
		if at.Start < end || at.End < at.Start || at.End > len(s.Text) || s.Text[at.Start:at.End] != s.Words[i] {
			return fmt.Errorf("the word %s is not at its offset in the text", quote(s.Words[i]))
		}
		end = at.End
	}
	return nil
}

func errUneven(words, tags int) error {
	return fmt.Errorf("it has %s but %s; give each word one tag", plural(words, "word"), plural(tags, "tag"))
}

// checkWord refuses what no column file can hold.
func checkWord(word string) error {
	if len(word) > MaxWordBytes {
		return fmt.Errorf("%w: the word %s has more than %d bytes; split or remove it", ErrLimit, quote(word), MaxWordBytes)
	}
	if word == "" {
		return errors.New("a word is missing; add it, or remove its tag")
	}
	if trimBlanks(word) != word {
		return fmt.Errorf("the word %s has padding, which reading would drop; trim it", quote(word))
	}
	for i := range len(word) {
		if c := word[i]; c <= '\r' && (c == '\t' || c == '\n' || c == '\r' || c == 0) {
			return fmt.Errorf("the word %s holds a TAB, a line break or a NUL; split it there", quote(word))
		}
	}
	return nil
}

// trimBlanks removes padding, and the byte-order mark that joining files leaves
// before a word.
func trimBlanks(s string) string {
	for {
		switch {
		case s == "":
			return s
		case s[0] == ' ' || s[0] == '\t':
			s = s[1:]
		case s[len(s)-1] == ' ' || s[len(s)-1] == '\t':
			s = s[:len(s)-1]
		case strings.HasPrefix(s, "\ufeff"):
			s = s[len("\ufeff"):]
		default:
			return s
		}
	}
}

// hasLabel reports whether any word is labelled.
func hasLabel(tags []string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return tag != Unlabelled })
}

// tagsOrUnlabelled returns a tag for each word, also where Tags is nil.
func (s Sentence) tagsOrUnlabelled() []string {
	if s.Tags == nil {
		return slices.Repeat([]string{Unlabelled}, len(s.Words))
	}
	return s.Tags
}
