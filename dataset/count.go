package dataset

import (
	"slices"
	"strings"
)

// Counts describes the size of a corpus.
type Counts struct {
	Sentences, Words int
	// Outside and Unlabelled count the words with those tags. The words of a
	// sentence without tags are unlabelled.
	Outside, Unlabelled int
	// Types is sorted by name.
	Types []TypeCount
}

// A TypeCount says how many entities a type has, and how many words they hold.
type TypeCount struct {
	Type            string
	Entities, Words int
}

// Count counts sentences, words and entities.
func Count(sentences []Sentence) Counts {
	counts := Counts{Sentences: len(sentences)}
	var types typeList
	var spans []Span
	for _, s := range sentences {
		counts.Words += len(s.Words)
		for _, tag := range s.tagsOrUnlabelled() {
			switch tag {
			case Outside:
				counts.Outside++
			case Unlabelled:
				counts.Unlabelled++
			}
		}
		spans = AppendSpans(spans[:0], s.Tags)
		for _, span := range spans {
			i := types.add(span.Type)
			if i == len(counts.Types) {
				counts.Types = append(counts.Types, TypeCount{Type: types.names[i]})
			}
			counts.Types[i].Entities++
			counts.Types[i].Words += span.End - span.Start
		}
	}
	slices.SortFunc(counts.Types, func(a, b TypeCount) int {
		return strings.Compare(TypeKey(a.Type), TypeKey(b.Type))
	})
	return counts
}

// Overlap counts the sentences of b that occur in a, by [Sentence.Key].
func Overlap(a, b []Sentence) int {
	keys := make(map[string]bool, len(a))
	for _, s := range a {
		keys[s.Key()] = true
	}
	count := 0
	for _, s := range b {
		if keys[s.Key()] {
			count++
		}
	}
	return count
}
