package active

import (
	"persner/tokenize"
)

// Diverse keeps near-duplicates out of a strategy's batch. A query goes to the back
// if most of its doubt is about words that a better one already asks about.
func Diverse(s Strategy) Arranger { return diverse{s} }

type diverse struct{ Strategy }

func (d diverse) Propose(c *Candidate) (Proposal, error) {
	p, err := d.Strategy.Propose(c)
	if err == nil && p.Doubts == nil && needsModel(d) && p.within(len(c.Words)) {
		p.Doubts = doubts(c)[p.Start:p.End]
	}
	return p, err
}

func (diverse) Arrange(shortlist []Query) {
	asked := map[string]float64{} // the greatest doubt of each word so far
	waiting, placed := append([]Query(nil), shortlist...), shortlist[:0]
	for _, leastNew := range []float64{0.3, 0.15, 0} {
		later := waiting[:0]
		for _, q := range waiting {
			total, fresh := 0.0, 0.0
			q.eachDoubt(func(word string, doubt float64) { total, fresh = total+doubt, fresh+max(0, doubt-asked[word]) })
			if fresh < leastNew*total {
				later = append(later, q)
				continue
			}
			placed = append(placed, q)
			q.eachDoubt(func(word string, doubt float64) { asked[word] = max(asked[word], doubt) })
		}
		waiting = later
	}
}

func (q Query) eachDoubt(visit func(word string, doubt float64)) {
	for i, word := range q.Words[q.Start:q.End] {
		doubt := 1.0
		if i < len(q.Doubts) {
			doubt = q.Doubts[i]
		}
		visit(tokenize.Persian.Apply(word), doubt)
	}
}
