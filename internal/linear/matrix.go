package linear

import (
	"slices"
	"sync"
)

// Features numbers the features that some sentences have. It is safe for concurrent use.
type Features struct {
	known     *table
	gazetteer gazetteer
}

// A Matrix has a row for each word, listing the numbers of its features.
type Matrix struct {
	Starts  []int // row i is Columns[Starts[i]:Starts[i+1]]
	Columns []int32
}

// Rows returns the number of words.
func (m *Matrix) Rows() int { return len(m.Starts) - 1 }

// Row returns a word's features.
func (m *Matrix) Row(word int) []int32 { return m.Columns[m.Starts[word]:m.Starts[word+1]] }

// Extract numbers the features of sentences in the Persian normal form, and
// returns those of each word. Each gazetteer is a list of names of one kind.
func Extract(sentences, gazetteers [][]string) (*Features, *Matrix, error) {
	g, err := newGazetteer(gazetteers)
	if err != nil {
		return nil, nil, err
	}
	f, m := &Features{newTable(0), g}, &Matrix{Starts: []int{0}}
	f.each(sentences, func(hashes []uint64) {
		for _, hash := range hashes {
			m.Columns = append(m.Columns, f.known.add(hash))
		}
		m.Starts = append(m.Starts, len(m.Columns))
	})
	return f, m, nil
}

// Len returns the number of features.
func (f *Features) Len() int { return len(f.known.keys) }

// Matrix returns the features of other sentences, less those that Extract never saw.
func (f *Features) Matrix(sentences [][]string) *Matrix {
	m := &Matrix{Starts: []int{0}}
	f.each(sentences, func(hashes []uint64) {
		m.Columns = f.appendKnown(m.Columns, hashes)
		m.Starts = append(m.Starts, len(m.Columns))
	})
	return m
}

func (f *Features) appendKnown(dst []int32, hashes []uint64) []int32 {
	for _, hash := range hashes {
		if number := f.known.find(hash); number >= 0 {
			dst = append(dst, number)
		}
	}
	return dst
}

var profilePool = sync.Pool{New: func() any { return new([]profile) }}

// each visits the features of every word in turn.
func (f *Features) each(sentences [][]string, visit func(hashes []uint64)) {
	pooled := profilePool.Get().(*[]profile)
	defer profilePool.Put(pooled)
	hashes := make([]uint64, 0, 64)
	for _, words := range sentences {
		*pooled = slices.Grow((*pooled)[:0], len(words)+2*reach)
		profiles := (*pooled)[:len(words)+2*reach]
		for i := range reach {
			profiles[i], profiles[reach+len(words)+i] = edge, edge
		}
		for i, word := range words {
			profiles[reach+i].describe(word)
		}
		f.gazetteer.mark(profiles[reach:][:len(words)])
		for i := range words {
			visit(appendFeatures(hashes, (*[2*reach + 1]profile)(profiles[i:])))
		}
	}
}
