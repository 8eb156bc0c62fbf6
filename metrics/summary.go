package metrics

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"persner/dataset"
)

// A Summary gives the F1 of several runs, such as the folds of a cross-validation.
type Summary struct {
	Runs   int  `json:"runs"`
	Word   Stat `json:"word_f1"`
	Phrase Stat `json:"phrase_f1"`
	// WeightedWithOutside is the weighted F1 of [Report.WordWithOutside].
	WeightedWithOutside Stat `json:"weighted_word_f1_with_outside"`
	// Types is sorted by name.
	Types []TypeSummary `json:"types,omitempty"`
}

// A TypeSummary gives the F1 of one type's B- words, I- words and phrases.
type TypeSummary struct {
	Name   string `json:"name"`
	Begin  Stat   `json:"b_f1"`
	Inside Stat   `json:"i_f1"`
	Phrase Stat   `json:"phrase_f1"`
}

// A Stat sums up one figure over the runs that have it: a run in which a tag or
// type is neither gold nor predicted says nothing about it.
type Stat struct {
	Mean float64 `json:"mean"`
	// StdDev is the sample standard deviation, and 0 for a single run.
	StdDev float64 `json:"std_dev"`
	Runs   int     `json:"runs"`
}

// Summarize averages reports, giving each the same weight.
func Summarize(reports ...*Report) (*Summary, error) {
	if len(reports) == 0 || slices.Contains(reports, nil) {
		return nil, errors.New("a summary needs at least one report, and none may be nil")
	}
	var word, phrase, weighted []float64
	var names []string
	tagF1, phraseF1 := map[string][]float64{}, map[string][]float64{}
	for i, report := range reports {
		if a, b := report.Options, reports[0].Options; a.Strict != b.Strict || a.IncludeOutside != b.IncludeOutside || !slices.Equal(a.Types, b.Types) {
			return nil, fmt.Errorf("reports 1 and %d were scored with different options, so they have no mean", i+1)
		}
		word = append(word, report.Word.F1)
		phrase = append(phrase, report.Phrase.F1)
		weighted = append(weighted, report.WordWithOutside.Weighted.F1)
		collectF1(tagF1, report.Word.Tags)
		collectF1(phraseF1, report.Phrase.Types)
		for _, class := range report.Word.Types {
			names = append(names, class.Name)
		}
	}
	summary := &Summary{Runs: len(reports), Word: StatOf(word), Phrase: StatOf(phrase), WeightedWithOutside: StatOf(weighted)}
	slices.SortStableFunc(names, compareTypes)
	for _, name := range slices.CompactFunc(names, func(a, b string) bool { return compareTypes(a, b) == 0 }) {
		key := dataset.TypeKey(name)
		summary.Types = append(summary.Types, TypeSummary{name, StatOf(tagF1["B-"+key]), StatOf(tagF1["I-"+key]), StatOf(phraseF1[key])})
	}
	return summary, nil
}

func collectF1(byKey map[string][]float64, classes []Class) {
	for _, class := range classes {
		key := dataset.TypeKey(class.Name)
		byKey[key] = append(byKey[key], class.F1)
	}
}

// StatOf returns the mean and spread of any figure.
func StatOf(values []float64) Stat {
	stat := Stat{Runs: len(values)}
	for _, value := range values {
		stat.Mean += value / float64(len(values))
	}
	if len(values) > 1 {
		squares := 0.0
		for _, value := range values {
			squares += (value - stat.Mean) * (value - stat.Mean)
		}
		stat.StdDev = math.Sqrt(squares / float64(len(values)-1))
	}
	return stat
}

// String returns "mean ± deviation", the mean alone for one run, or "-" for none.
func (s Stat) String() string {
	switch s.Runs {
	case 0:
		return "-"
	case 1:
		return decimal(s.Mean)
	}
	return decimal(s.Mean) + " ± " + decimal(s.StdDev)
}
