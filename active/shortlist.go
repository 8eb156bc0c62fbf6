package active

import (
	"cmp"
	"slices"

	"persner/dataset"
)

// A shortlist keeps the best queries so far, in memory that depends only on its room.
type shortlist struct {
	room    Budget
	queries []Query
	words   int
	last    *Query // the worst that was kept, once any has been dropped
	// seen has the keys of sentences that are not to be listed. It is nil if even copies are welcome.
	seen map[string]bool
}

func byScore(a, b Query) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Index, b.Index))
}

func (l *shortlist) offer(q Query) {
	if l.last != nil && byScore(q, *l.last) > 0 || l.seen != nil && l.seen[q.sentence().Key()] {
		return
	}
	// A stream's sentences point into large blocks of its file.
	q.Item = itemOf(q.sentence().Clone())
	l.queries, l.words = append(l.queries, q), l.words+q.End-q.Start
	const slack = 1024
	if !l.room.allows((len(l.queries)-slack)/2, (l.words-slack)/2) {
		l.cut()
	}
}

// cut sorts the queries, and drops the copies and those for which there is no room.
func (l *shortlist) cut() {
	slices.SortFunc(l.queries, byScore)
	if l.seen != nil {
		listed := make(map[string]bool, len(l.queries))
		l.queries = slices.DeleteFunc(l.queries, func(q Query) bool {
			key := q.sentence().Key()
			defer func() { listed[key] = true }()
			return listed[key]
		})
	}
	l.words = 0
	for i, q := range l.queries {
		if l.words += q.End - q.Start; !l.room.allows(i+2, l.words+1) {
			clear(l.queries[i+1:])
			l.queries, l.last = l.queries[:i+1], &q
			return
		}
	}
}

func keysOf(sentences []dataset.Sentence) map[string]bool {
	keys := make(map[string]bool, len(sentences))
	for _, s := range sentences {
		keys[s.Key()] = true
	}
	return keys
}
