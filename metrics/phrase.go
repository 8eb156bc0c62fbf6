package metrics

import (
	"slices"
	"strings"

	"persner/dataset"
)

// A phrase is an entity, or the part of one that lies in labelled words.
type phrase struct {
	entityType, start, end int
	// continued says that the entity starts in the unlabelled words before start.
	continued bool
}

// A phraseFinder lists the phrases of tags that countWords has checked.
type phraseFinder struct {
	tags             *vocabulary
	strict, needsEnd bool
	spans            []dataset.Span
}

func phraseLevel(gold, predicted [][]string, tags *vocabulary, strict bool) Level {
	inGold := phraseFinder{tags: tags, strict: strict, needsEnd: strict && marksEnds(gold)}
	inPredicted := phraseFinder{tags: tags, strict: strict, needsEnd: inGold.needsEnd || strict && marksEnds(predicted)}
	counts := make([]Counts, len(tags.types))
	var want, got []phrase
	for i := range gold {
		if gold[i] == nil {
			continue
		}
		want = inGold.find(want[:0], gold[i], gold[i])
		got = inPredicted.find(got[:0], predicted[i], gold[i])
		for _, p := range want {
			counts[p.entityType].Gold++
		}
		// Both lists are in order, so one pass pairs them.
		next := 0
		for _, p := range got {
			counts[p.entityType].Predicted++
			for next < len(want) && want[next].start < p.start {
				next++
			}
			if next < len(want) && want[next] == p {
				counts[p.entityType].Correct++
			}
		}
	}
	types := typeClasses(tags.types, counts)
	level := average(types)
	level.Types = types
	return level
}

// find appends the phrases of tags, cut down to the words that gold labels.
func (f *phraseFinder) find(dst []phrase, tags, gold []string) []phrase {
	f.spans = dataset.AppendSpans(f.spans[:0], tags)
	for _, span := range f.spans {
		if f.strict && !f.wellFormed(span, tags) {
			continue
		}
		for start := span.Start; start < span.End; start++ {
			end := start
			for end < span.End && gold[end] != dataset.Unlabelled {
				end++
			}
			if id := f.tags.tagOf[tags[start]]; end > start && id != outside {
				dst = append(dst, phrase{f.tags.tags[id].entityType, start, end, start > span.Start || span.Continues(tags)})
			}
			start = end
		}
	}
	return dst
}

// wellFormed excuses an end that lies in unlabelled words.
func (f *phraseFinder) wellFormed(span dataset.Span, tags []string) bool {
	first, _, _ := dataset.SplitTag(tags[span.Start])
	last, _, _ := dataset.SplitTag(tags[span.End-1])
	runsOn := span.End < len(tags) && tags[span.End] == dataset.Unlabelled
	return (marksStart(first) || span.Continues(tags)) && (!f.needsEnd || marksEnd(last) || runsOn)
}

// marksEnds reports whether the tags are of a scheme, such as BIOES, that marks
// the last word of an entity.
func marksEnds(sentences [][]string) bool {
	return slices.ContainsFunc(sentences, func(tags []string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool {
			prefix, _, _ := dataset.SplitTag(tag)
			return marksEnd(prefix)
		})
	})
}

func marksStart(prefix byte) bool { return strings.IndexByte("BSU", prefix) >= 0 }
func marksEnd(prefix byte) bool   { return strings.IndexByte("ELSU", prefix) >= 0 }
