package linear

import (
	"fmt"

	"persner/tokenize"
)

// maxGazetteers is the most lists that one encoder takes.
const maxGazetteers = 32

// A gazetteer holds, for each list, its entries and the stretches that begin one.
type gazetteer struct {
	*table
	lists int
}

const beginning = maxGazetteers // stands in for a list

func newGazetteer(lists [][]string) (gazetteer, error) {
	if len(lists) > maxGazetteers {
		return gazetteer{}, fmt.Errorf("sparse: %d gazetteers, want at most %d", len(lists), maxGazetteers)
	}
	g := gazetteer{newTable(0), len(lists)}
	var p profile
	for list, entries := range lists {
		for _, entry := range entries {
			words, err := tokenize.Words(entry)
			if err != nil {
				return gazetteer{}, fmt.Errorf("sparse: gazetteer %d: %w", list+1, err)
			}
			var phrase uint64
			for word := range words {
				p.describe(tokenize.Persian.Apply(word.Text))
				phrase = combine(phrase, p.word)
				g.add(combine(beginning, phrase))
			}
			g.add(combine(uint64(list), phrase))
		}
	}
	return g, nil
}

// mark notes in each word which entries it is part of.
func (g gazetteer) mark(words []profile) {
	if g.lists == 0 {
		return
	}
	for start := range words {
		var phrase uint64
		for end := start; end < len(words); end++ {
			if phrase = combine(phrase, words[end].word); g.find(combine(beginning, phrase)) < 0 {
				break
			}
			for list := range g.lists {
				if g.find(combine(uint64(list), phrase)) >= 0 {
					words[start].begins |= 1 << list
					for inside := start + 1; inside <= end; inside++ {
						words[inside].continues |= 1 << list
					}
				}
			}
		}
	}
}
