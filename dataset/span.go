package dataset

import (
	"fmt"
	"slices"
)

// A Span is an entity as a range of words. End is exclusive.
type Span struct {
	Type       string
	Start, End int
}

// Spans returns the entities that tags of any scheme mark, by conlleval's rule:
// a tag that cannot continue the entity before it starts one, so "O I-PER"
// holds an entity. Anything that is not an entity tag counts as outside.
func Spans(tags []string) []Span { return AppendSpans(nil, tags) }

// AppendSpans is [Spans] into the caller's buffer.
func AppendSpans(dst []Span, tags []string) []Span {
	open := false
	for i, tag := range tags {
		prefix, entityType, ok := SplitTag(tag)
		switch {
		case !ok:
		case open && !opens(prefix) && sameType(entityType, dst[len(dst)-1].Type):
			dst[len(dst)-1].End++
		default:
			dst = append(dst, Span{entityType, i, i + 1})
		}
		open = ok && !closes(prefix)
	}
	return dst
}

// Tags is the inverse of [Spans]: the IOB2 tags of a sentence of that many
// words. The spans may come in any order, but must not overlap.
func Tags(spans []Span, words int) ([]string, error) {
	if words < 0 {
		return nil, fmt.Errorf("a sentence cannot have %d words", words)
	}
	tags := slices.Repeat([]string{Outside}, words)
	for _, span := range spans {
		if span.Start < 0 || span.Start >= span.End || span.End > words {
			return nil, fmt.Errorf("the span [%d, %d) is empty or lies outside %s", span.Start, span.End, plural(words, "word"))
		}
		if err := checkType(span.Type); err != nil {
			return nil, err
		}
		for i := span.Start; i < span.End; i++ {
			if tags[i] != Outside {
				return nil, fmt.Errorf("two spans overlap at word %d; a word can be in only one entity", i+1)
			}
			tags[i] = joinTag(IOB2.prefix(i == span.Start, false), span.Type)
		}
	}
	return tags, nil
}

// Continues reports whether the span, found in tags, is the rest of an entity
// that starts in the [Unlabelled] words before it, as in "_ I-PER".
func (s Span) Continues(tags []string) bool {
	if s.Start <= 0 || s.Start >= len(tags) || tags[s.Start-1] != Unlabelled {
		return false
	}
	prefix, _, _ := SplitTag(tags[s.Start])
	return !opens(prefix)
}
