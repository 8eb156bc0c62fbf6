package persner

// Labelled sentences as the training loop takes them.

import (
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"persner/dataset"
	"persner/encoder"
)

// An example is what one sentence teaches.
type example struct {
	labels  []int     // each word's tag, or encoder.Unknown; nil if only the teacher knows
	allowed [][]int   // the tags that each word may have; nil if all labels are known
	teacher []float32 // the teacher's scores, when distilling
}

// A lesson is the sentences to train on and what each teaches.
type lesson struct {
	words    [][]string
	examples []example
}

func hasLabels(s dataset.Sentence) bool {
	return slices.ContainsFunc(s.Tags, func(tag string) bool { return tag != dataset.Unlabelled })
}

// labelled returns the sentences that have any label.
func labelled(sentences []dataset.Sentence) ([]dataset.Sentence, error) {
	var kept []dataset.Sentence
	for i, s := range sentences {
		if s.Tags != nil && len(s.Tags) != len(s.Words) {
			return nil, fmt.Errorf("sentence %d has %d words and %d tags", i+1, len(s.Words), len(s.Tags))
		}
		if hasLabels(s) {
			kept = append(kept, s)
		}
	}
	return kept, nil
}

var errNoLabels = errors.New("no sentence to train on has labels")

// A corpus without sentence breaks would be one example, too large for a step's memory.
const longestExample = 400

func (l *lesson) add(s dataset.Sentence, tags *dataset.TagSet) error {
	var e example
	if s.Tags != nil {
		var err error
		if e, err = exampleOf(s, tags); err != nil {
			return err
		}
	}
	for words := s.Words; len(words) > 0; {
		n := breakPoint(words, e.labels)
		var part example
		if e.labels != nil {
			part.labels, e.labels = e.labels[:n], e.labels[n:]
		}
		if e.allowed != nil {
			part.allowed, e.allowed = e.allowed[:n], e.allowed[n:]
		}
		l.words, l.examples, words = append(l.words, words[:n]), append(l.examples, part), words[n:]
	}
	return nil
}

// breakPoint returns how many words the next example takes: all, unless there are
// too many. It then ends outside any entity, and after punctuation if it can.
func breakPoint(words []string, labels []int) int {
	if len(words) <= longestExample {
		return len(words)
	}
	continues := func(n int) bool { return labels != nil && labels[n] > 0 && labels[n]%2 == 0 }
	for n := longestExample; n > longestExample/2; n-- {
		if r, _ := utf8.DecodeRuneInString(words[n-1]); unicode.IsPunct(r) && !continues(n) {
			return n
		}
	}
	n := longestExample
	for n < len(words) && continues(n) {
		n++
	}
	return n
}

func exampleOf(s dataset.Sentence, tags *dataset.TagSet) (example, error) {
	outside := []int{0}
	for _, unmarked := range s.Unmarked {
		if begin, known := tags.Index("B-" + unmarked); known {
			outside = append(outside, begin, begin+1)
		}
	}
	e := example{labels: make([]int, len(s.Words))}
	legal := dataset.IOB2.Convert(s.Tags)
	for i, tag := range legal {
		label, known := tags.Index(tag)
		switch {
		case tag == dataset.Unlabelled || known && label == 0 && len(outside) > 1:
			label = encoder.Unknown
		case !known:
			return example{}, fmt.Errorf("the tag %q is not among the model's, %q", s.Tags[i], tags.Tags())
		}
		e.labels[i] = label
	}
	if !slices.Contains(e.labels, encoder.Unknown) {
		return e, nil
	}
	e.allowed = make([][]int, len(s.Words))
	for i, tag := range legal {
		if e.labels[i] != encoder.Unknown {
			e.allowed[i] = e.labels[i : i+1]
		} else if tag != dataset.Unlabelled {
			e.allowed[i] = outside
		}
	}
	return e, nil
}

func wordsOf(sentences []dataset.Sentence) [][]string {
	words := make([][]string, len(sentences))
	for i, s := range sentences {
		words[i] = s.Words
	}
	return words
}
