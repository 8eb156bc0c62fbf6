package bert

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A pack is windows of pieces, end to end: the input of one pass.
type pack struct {
	ids, positions []int32
	lengths        []int // of the windows
	// read lists the rows that words are scored from, each in the one window that scores it.
	// firsts and lasts give each word's place in that list; they differ only for both ends.
	read, firsts, lasts []int32
}

func (p *pack) reset() {
	*p = pack{p.ids[:0], p.positions[:0], p.lengths[:0], p.read[:0], p.firsts[:0], p.lasts[:0]}
}

// A sentence is words cut into pieces: word i is ids[starts[i]:starts[i+1]].
type sentence struct {
	ids    []int32
	starts []int
}

// cut fills s. Every word gets a piece to be scored at, and none gets more than a window can spare.
func (s *sentence) cut(m *model, words []string) {
	s.ids, s.starts = s.ids[:0], append(s.starts[:0], 0)
	for _, word := range words {
		start := len(s.ids)
		s.ids = m.subwords.AppendPieces(s.ids, word)
		// Word dropout teaches our models that the unknown piece may be a name, which an emoji is not.
		if m.Tags == nil && slices.Contains(s.ids[start:], m.subwords.Unknown()) && isPicture(word) {
			s.ids = m.subwords.AppendPieces(s.ids[:start], "*")
		}
		if len(s.ids) == start {
			s.ids = append(s.ids, m.subwords.Unknown())
		}
		s.ids = s.ids[:min(len(s.ids), start+(m.Window-2)/2)]
		s.starts = append(s.starts, len(s.ids))
	}
}

func isPicture(word string) bool {
	return strings.ContainsFunc(word, unicode.IsSymbol) && !strings.ContainsFunc(word, unicode.IsLetter)
}

// A window reads the words from start to end, and scores those from first to last.
type window struct{ start, first, last, end int }

// windows covers the sentence, scoring each word once. Where the sentence goes
// on past a window, an eighth of the window on that side is only context.
func (s *sentence) windows(size int) iter.Seq[window] {
	room, words := size-2, len(s.starts)-1
	margin := room / 8
	// fitting returns how many words end at or before the given piece.
	fitting := func(piece int) int { return sort.SearchInts(s.starts, piece+1) - 1 }
	return func(yield func(window) bool) {
		for first := 0; first < words; {
			// The last window reaches back to be full.
			start := sort.SearchInts(s.starts, min(s.starts[first]-margin, len(s.ids)-room))
			end := fitting(s.starts[start] + room)
			last := end
			if end < words {
				last = max(first+1, fitting(s.starts[end]-margin))
			}
			if !yield(window{start, first, last, end}) {
				return
			}
			first = last
		}
	}
}

func (p *pack) add(m *model, s *sentence, w window) {
	row := len(p.ids)
	p.ids = append(append(append(p.ids, m.subwords.Start()), s.ids[s.starts[w.start]:s.starts[w.end]]...), m.subwords.End())
	p.lengths = append(p.lengths, len(p.ids)-row)
	for position := range len(p.ids) - row {
		p.positions = append(p.positions, int32(position))
	}
	shift := row + 1 - s.starts[w.start]
	for word := w.first; word < w.last; word++ {
		first, last := s.starts[word], s.starts[word+1]-1
		p.firsts, p.read = append(p.firsts, int32(len(p.read))), append(p.read, int32(shift+first))
		if m.BothEnds && last > first {
			p.read = append(p.read, int32(shift+last))
		}
		p.lasts = append(p.lasts, int32(len(p.read)-1))
	}
}
