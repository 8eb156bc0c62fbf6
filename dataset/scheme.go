package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// A Scheme is a way to spell entities as tags.
type Scheme int

// The schemes, with the tags of a three-word and a one-word entity.
const (
	IOB2  Scheme = iota // B I I, B
	IOB1                // I I I, I; B only parts an entity from one of its type
	BIOES               // B I E, S
	BILOU               // B I L, U
)

var schemeNames = []string{IOB2: "IOB2", IOB1: "IOB1", BIOES: "BIOES", BILOU: "BILOU"}

// ParseScheme returns the scheme of that name, in any case.
func ParseScheme(name string) (Scheme, error) {
	if i := slices.Index(schemeNames, strings.ToUpper(name)); i >= 0 {
		return Scheme(i), nil
	}
	return 0, fmt.Errorf("unknown tag scheme %s; use one of %s", quote(name), strings.Join(schemeNames, ", "))
}

// String returns the scheme's name.
func (s Scheme) String() string {
	if s < 0 || int(s) >= len(schemeNames) {
		return fmt.Sprintf("Scheme(%d)", int(s))
	}
	return schemeNames[s]
}

// Convert respells tags of any scheme in this one, and returns a new slice.
// The entities are those of [Spans]. Other tags are left as they are.
func (s Scheme) Convert(tags []string) []string {
	converted := slices.Clone(tags)
	s.respell(converted, Spans(tags), joinTag)
	return converted
}

// respell converts tags in place, given their spans. It calls join only for a
// tag that changes.
func (s Scheme) respell(tags []string, spans []Span, join func(prefix byte, entityType string) string) {
	for n, span := range spans {
		markStart := !span.Continues(tags)
		if s == IOB1 && markStart {
			// An unlabelled word may be of the same type too.
			markStart = span.Start > 0 && tags[span.Start-1] == Unlabelled ||
				n > 0 && spans[n-1].End == span.Start && sameType(spans[n-1].Type, span.Type)
		}
		for i := span.Start; i < span.End; i++ {
			prefix := s.prefix(markStart && i == span.Start, i == span.End-1)
			if tag := tags[i]; tag[0] != prefix || tag[1] != '-' || tag[2:] != span.Type {
				tags[i] = join(prefix, span.Type)
			}
		}
	}
}

// prefix returns the letter for a word that is first or last in its entity.
func (s Scheme) prefix(first, last bool) byte {
	letters := "IBIB" // inside, first, last, both
	switch s {
	case BIOES:
		letters = "IBES"
	case BILOU:
		letters = "IBLU"
	}
	if last {
		letters = letters[2:]
	}
	if first {
		return letters[1]
	}
	return letters[0]
}
