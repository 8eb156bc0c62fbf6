package vectors

// Co-occurrence is counted a word at a time, from an index of where each word
// stands. That needs no table of pairs, and threads share nothing.

import (
	"slices"
	"sync"
)

// A cell says how often a word has another one near it.
type cell struct {
	context int32
	count   float32
}

// A place is a chunk's number times chunkWords, plus a position in that chunk.
type place = int

func (c *corpus) places() [][]place {
	places := make([][]place, len(c.words))
	for word, count := range c.counts {
		places[word] = make([]place, 0, count)
	}
	for i, chunk := range c.chunks {
		for j, word := range chunk {
			if word != boundary {
				places[word] = append(places[word], i*chunkWords+j)
			}
		}
	}
	return places
}

// cooccurrences returns, for each word, its cells among the commonest contexts,
// in their order. A word at distance d counts 1/d.
func (t *training) cooccurrences(contexts int) ([][]cell, error) {
	type sums struct {
		counts []float64
		seen   []int32
	}
	pool := sync.Pool{New: func() any { return &sums{counts: make([]float64, contexts)} }}
	places, rows := t.places(), make([][]cell, len(t.words))
	done := t.counter("counting neighbours", len(rows))
	return rows, t.share(len(rows), func(word int) {
		s := pool.Get().(*sums)
		defer pool.Put(s)
		for _, at := range places[word] {
			chunk := t.chunks[at/chunkWords]
			for direction := -1; direction <= 1; direction += 2 {
				for distance := 1; distance <= t.Window; distance++ {
					i := at%chunkWords + direction*distance
					if i < 0 || chunk[i] == boundary {
						break
					}
					if context := chunk[i]; int(context) < contexts {
						if s.counts[context] == 0 {
							s.seen = append(s.seen, context)
						}
						s.counts[context] += 1 / float64(distance)
					}
				}
			}
		}
		slices.Sort(s.seen)
		rows[word] = make([]cell, len(s.seen))
		for i, context := range s.seen {
			rows[word][i], s.counts[context] = cell{context, float32(s.counts[context])}, 0
		}
		s.seen, places[word] = s.seen[:0], nil
		done(0)
	})
}
