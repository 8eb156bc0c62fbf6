package metrics

import (
	"fmt"
	"slices"

	"persner/dataset"
)

// wordCounts is the confusion matrix in sparse form.
type wordCounts struct {
	tags                          *vocabulary
	pairs                         map[[2]int]int // by gold and predicted tag number
	sentences, scored, unlabelled int
}

// countWords also checks every tag that is scored, and enters it in tags.
func countWords(gold, predicted [][]string, tags *vocabulary) (*wordCounts, error) {
	c := &wordCounts{tags: tags, pairs: map[[2]int]int{}}
	for i := range gold {
		if gold[i] == nil {
			c.unlabelled += len(predicted[i])
		} else if err := c.addSentence(gold[i], predicted[i]); err != nil {
			return nil, fmt.Errorf("sentence %d: %w", i+1, err)
		}
	}
	return c, nil
}

func (c *wordCounts) addSentence(gold, predicted []string) error {
	if len(gold) != len(predicted) {
		return fmt.Errorf("gold has %d tags, but the prediction has %d", len(gold), len(predicted))
	}
	unlabelled, bothOutside := 0, 0
	for i := range gold {
		switch {
		case gold[i] == dataset.Outside && predicted[i] == dataset.Outside:
			bothOutside++ // nine words in ten, so they skip the maps
		case gold[i] == dataset.Unlabelled:
			unlabelled++
		default:
			g, err := c.tags.number(gold[i])
			if err != nil {
				return fmt.Errorf("gold tag %d: %w", i+1, err)
			}
			p, err := c.tags.number(predicted[i])
			if err != nil {
				return fmt.Errorf("predicted tag %d: %w", i+1, err)
			}
			c.pairs[[2]int{g, p}]++
		}
	}
	if bothOutside > 0 {
		c.pairs[[2]int{outside, outside}] += bothOutside
	}
	c.unlabelled += unlabelled
	c.scored += len(gold) - unlabelled
	if unlabelled < len(gold) {
		c.sentences++
	}
	return nil
}

// byTag returns the counts of each tag, and the numbers of the tags that occur,
// in the order of a report.
func (c *wordCounts) byTag() (counts []Counts, order []int) {
	counts = make([]Counts, len(c.tags.tags))
	for pair, n := range c.pairs {
		counts[pair[0]].Gold += n
		counts[pair[1]].Predicted += n
		if pair[0] == pair[1] {
			counts[pair[0]].Correct += n
		}
	}
	for id := range counts {
		if counts[id] != (Counts{}) {
			order = append(order, id)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return compareTags(c.tags.name(a), c.tags.name(b)) })
	return counts, order
}

func (c *wordCounts) level(includeOutside bool) Level {
	counts, order := c.byTag()
	var tags []Class
	byType := make([]Counts, len(c.tags.types))
	for _, id := range order {
		if id != outside {
			byType[c.tags.tags[id].entityType].add(counts[id])
		}
		if id != outside || includeOutside {
			tags = append(tags, newClass(c.tags.name(id), counts[id]))
		}
	}
	level := average(tags)
	level.Tags, level.Types = tags, typeClasses(c.tags.types, byType)
	return level
}

func (c *wordCounts) confusion() Confusion {
	_, order := c.byTag()
	var matrix Confusion
	position := make([]int, len(c.tags.tags))
	for i, id := range order {
		position[id] = i
		matrix.Tags = append(matrix.Tags, c.tags.name(id))
		matrix.Counts = append(matrix.Counts, make([]int, len(order)))
	}
	for pair, n := range c.pairs {
		matrix.Counts[position[pair[0]]][position[pair[1]]] = n
	}
	return matrix
}
