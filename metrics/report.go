package metrics

// A Report holds every score of one evaluation. All scores are in percent, and
// one whose denominator is zero is 0.
type Report struct {
	// Word scores each word's whole tag, prefix included.
	Word Level `json:"word"`
	// Phrase scores entities, which must match in type and in both ends.
	Phrase Level `json:"phrase"`
	// WordWithOutside is Word with O counted as one more tag, whatever the options.
	// Most words are O, so it flatters; some papers report its weighted F1.
	WordWithOutside Level `json:"word_with_outside"`
	// Accuracy is the share of words with the right tag.
	Accuracy  float64   `json:"accuracy"`
	Confusion Confusion `json:"confusion"`

	// Sentences and Words count what was scored, and Unlabelled the words that
	// were left out for want of a gold tag.
	Sentences  int `json:"sentences"`
	Words      int `json:"words"`
	Unlabelled int `json:"unlabelled"`

	Options Options `json:"options"`
}

// A Level holds the scores of words or of phrases. Its own Precision, Recall and
// F1 are the micro average.
type Level struct {
	Score
	Counts
	// Macro is the plain mean over the tags (for words) or the types (for phrases)
	// that occur on either side. Weighted is their mean by gold count.
	Macro    Score `json:"macro"`
	Weighted Score `json:"weighted"`
	// Types is sorted by name. For words, a type pools the counts of its tags.
	Types []Class `json:"types,omitempty"`
	// Tags is sorted by type, with O first where it counts. Phrases have none.
	Tags []Class `json:"tags,omitempty"`
}

// A Score is in percent.
type Score struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Counts says how many words or phrases each side has, and how many they share.
type Counts struct {
	Gold      int `json:"gold"`
	Predicted int `json:"predicted"`
	Correct   int `json:"correct"`
}

// A Class is the result for one tag or type.
type Class struct {
	Name string `json:"name"`
	Score
	Counts
}

// A Confusion counts words by their two tags: Counts[g][p] words have the gold
// tag Tags[g] and the predicted tag Tags[p].
type Confusion struct {
	Tags   []string `json:"tags"`
	Counts [][]int  `json:"counts"`
}

func (c *Counts) add(other Counts) {
	c.Gold += other.Gold
	c.Predicted += other.Predicted
	c.Correct += other.Correct
}

func (c Counts) score() Score {
	return Score{
		Precision: percent(c.Correct, c.Predicted),
		Recall:    percent(c.Correct, c.Gold),
		F1:        percent(2*c.Correct, c.Gold+c.Predicted),
	}
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

func newClass(name string, counts Counts) Class { return Class{name, counts.score(), counts} }

// average returns the three means over the classes.
func average(classes []Class) Level {
	var level Level
	for _, class := range classes {
		level.add(class.Counts)
	}
	level.Score = level.score()
	level.Macro = meanScore(classes, func(Class) int { return 1 })
	level.Weighted = meanScore(classes, func(c Class) int { return c.Gold })
	return level
}

func meanScore(classes []Class, weight func(Class) int) Score {
	var sum Score
	total := 0.0
	for _, class := range classes {
		w := float64(weight(class))
		sum = Score{sum.Precision + w*class.Precision, sum.Recall + w*class.Recall, sum.F1 + w*class.F1}
		total += w
	}
	if total == 0 {
		return Score{}
	}
	return Score{sum.Precision / total, sum.Recall / total, sum.F1 / total}
}
