package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"persner/tokenize"
)

// A document is a text as annotation tools hold it, cut into words.
type document struct {
	text  string
	words []Offset
	// ends lists where sentences end, in words. It is nil for a task of ours,
	// which is one sentence.
	ends []int
	// blank holds each word's tag when no span covers it: O, or Unlabelled
	// outside the stretch that was asked for.
	blank    []string
	unmarked []string
}

// A mark is a span as a tool gives it, in bytes of the text.
type mark struct {
	Offset
	label string
}

// newDocument takes the words from the task's notes, or else from the tokenizer.
func newDocument(text string, notes gjson.Result) (*document, error) {
	d := &document{text: text}
	if notes.IsObject() {
		if err := d.readNotes(recordOf(notes)); err != nil {
			return nil, fmt.Errorf("%w; restore the task's text and its %q field, or remove that field", err, notesField)
		}
		return d, nil
	}
	words, err := tokenize.Words(text)
	if err != nil {
		return nil, err
	}
	for word := range words {
		d.words = append(d.words, Offset{word.Start, word.End})
		if word.Last {
			d.ends = append(d.ends, len(d.words))
		}
	}
	d.blank = slices.Repeat([]string{Outside}, len(d.words))
	return d, nil
}

// tagMarks turns spans of text into IOB2 tags. A span outside the stretch that
// was asked for is kept, since someone did label it.
func (r *reader) tagMarks(d *document, marks []mark) (tags []string, widened int, err error) {
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End, cmp.Compare(a.label, b.label))
	})
	tags = slices.Clone(d.blank)
	var previous Span
	for i, m := range marks {
		span, cut, err := d.wordsOf(m)
		if err != nil {
			return nil, 0, err
		}
		if cut && !r.opts.WidenSpans {
			return nil, 0, fmt.Errorf("%w: %s is part of %s; mark whole words, or let such spans be widened", ErrCutWord,
				quote(d.text[m.Start:m.End]), quote(d.text[d.words[span.Start].Start:d.words[span.End-1].End]))
		} else if cut {
			widened++
		}
		number, err := r.tags.typeNumber(trimInvisible(m.label))
		if err != nil {
			return nil, 0, err
		}
		if span.Type = r.tags.types.names[number]; span == previous {
			continue // marked twice
		}
		if span.Start < previous.End {
			other := marks[i-1]
			return nil, 0, fmt.Errorf("the spans %s (%s) and %s (%s) overlap; a word can be in only one entity, so remove one",
				quote(d.text[other.Start:other.End]), previous.Type, quote(d.text[m.Start:m.End]), span.Type)
		}
		for j := span.Start; j < span.End; j++ {
			tags[j] = r.tags.join(IOB2.prefix(j == span.Start, false), span.Type)
		}
		previous = span
	}
	return tags, widened, nil
}

// wordsOf returns the words that a mark touches, and whether it cuts one. Spaces
// and invisible characters at a mark's ends, which a mouse catches or misses by
// chance, make no difference.
func (d *document) wordsOf(m mark) (span Span, cut bool, err error) {
	span.Start, _ = slices.BinarySearchFunc(d.words, m.Start+1, func(w Offset, at int) int { return w.End - at })
	span.End, _ = slices.BinarySearchFunc(d.words, m.End, func(w Offset, at int) int { return w.Start - at })
	if span.Start >= span.End {
		return span, false, fmt.Errorf("the span %s covers no word; remove it", quote(d.text[m.Start:m.End]))
	}
	start, end := d.words[span.Start].Start, d.words[span.End-1].End
	cut = start < m.Start && !isBlank(d.text[start:m.Start]) || m.End < end && !isBlank(d.text[m.End:end])
	return span, cut, nil
}

// sentences cuts the document at the ends of its sentences, but never inside an
// entity. Tags may be nil.
func (d *document) sentences(tags []string) ([]Sentence, error) {
	var sentences []Sentence
	if d.ends == nil && len(d.words) > 0 {
		s := sentenceAt(d.text, d.words)
		s.Tags, s.Unmarked = tags, d.unmarked
		sentences = append(sentences, s)
	}
	start := 0
	for _, end := range d.ends {
		if end < len(tags) && tags[end][0] == 'I' {
			continue
		}
		s := excerpt(d.text, d.words[start:end:end])
		if tags != nil {
			s.Tags = tags[start:end:end]
		}
		sentences, start = append(sentences, s), end
	}
	return sentences, checkLengths(sentences)
}
