package metrics

import (
	"errors"
	"fmt"
	"slices"
)

// Options choose what is scored. The zero value scores as conlleval does.
type Options struct {
	// Strict counts only well-formed entities: those that start with B- or S-,
	// and that also mark their end if any gold tag, or any on their own side, is
	// of BIOES or BILOU. It does not suit IOB1.
	Strict bool `json:"strict"`
	// IncludeOutside makes O one more tag of [Report.Word].
	IncludeOutside bool `json:"include_outside"`
	// Types, if not empty, are the only types scored. Others count as O.
	Types []string `json:"types,omitempty"`
}

// ErrNothingToScore means that no word has a gold tag.
var ErrNothingToScore = errors.New("nothing to score: no word has a gold tag")

// Evaluate compares the predicted tags of each sentence with the gold ones.
// Tags may be of any scheme and in any case, and need not form legal sequences.
// Words whose gold tag is [dataset.Unlabelled], and sentences whose gold tags are
// nil, are left out. It takes time linear in the number of words.
func Evaluate(gold, predicted [][]string, opts Options) (*Report, error) {
	if len(gold) != len(predicted) {
		return nil, fmt.Errorf("gold has %d sentences, but the prediction has %d", len(gold), len(predicted))
	}
	tags := newVocabulary(opts.Types)
	words, err := countWords(gold, predicted, tags)
	if err != nil {
		return nil, err
	}
	if words.scored == 0 {
		return nil, ErrNothingToScore
	}
	opts.Types = append([]string(nil), opts.Types...)
	report := &Report{
		Word:            words.level(opts.IncludeOutside),
		WordWithOutside: words.level(true),
		Phrase:          phraseLevel(gold, predicted, tags, opts.Strict),
		Confusion:       words.confusion(),
		Sentences:       words.sentences,
		Words:           words.scored,
		Unlabelled:      words.unlabelled,
		Options:         opts,
	}
	report.Accuracy = report.WordWithOutside.Recall
	return report, nil
}

// typeClasses names and sorts the counts of each type that occurs.
func typeClasses(names []string, counts []Counts) []Class {
	var classes []Class
	for i, name := range names {
		if counts[i] != (Counts{}) {
			classes = append(classes, newClass(name, counts[i]))
		}
	}
	slices.SortFunc(classes, func(a, b Class) int { return compareTypes(a.Name, b.Name) })
	return classes
}
