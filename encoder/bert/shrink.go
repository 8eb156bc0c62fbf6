package bert

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"persner/encoder"
)

// shrink keeps the first layers and the pieces that the sentences need most. 0 keeps all.
func (m *model) shrink(layers, pieces int, sentences [][]string) {
	m.Layers = min(m.Layers, cmp.Or(layers, m.Layers))
	if pieces > 0 {
		keep := m.usefulPieces(pieces, sentences)
		var kept []int32
		m.subwords, kept = m.subwords.Trim(func(id int32) bool { return keep[id] })
		m.keepRows(pieceTable+".weight", kept)
		// A trimmed model is meant to be small, so it also drops the positions past its window.
		m.Positions = m.Window
		positions := m.weights[positionTable+".weight"].Floats[:m.Positions*m.Width]
		m.weights[positionTable+".weight"] = encoder.Tensor{Shape: []int{m.Positions, m.Width}, Floats: positions}
	}
	shapes := m.shapes(m.subwords.Len())
	for name, t := range m.weights {
		if shapes[name] == nil {
			delete(m.weights, name)
		} else if pieces > 0 {
			// The checkpoint's tensors may share one block of memory, which this lets go.
			m.weights[name] = encoder.Tensor{Shape: t.Shape, Floats: slices.Clone(t.Floats)}
		}
	}
}

func (m *model) keepRows(name string, rows []int32) {
	table := encoder.Zeros(len(rows), m.Width)
	for i, row := range rows {
		m.weights.Row(table.Floats[i*m.Width:], name, int(row))
	}
	m.weights[name] = table
}

// usefulPieces marks the most used pieces, after the single characters that let any new word split.
func (m *model) usefulPieces(limit int, sentences [][]string) []bool {
	uses, characters := make([]int, m.subwords.Len()), map[rune]bool{}
	var ids []int32
	for _, words := range sentences {
		for _, word := range words {
			ids = m.subwords.AppendPieces(ids[:0], word)
			for _, id := range ids {
				uses[id]++
			}
			for _, r := range word {
				if !unicode.Is(unicode.So, r) && (r < 0x250 || unicode.IsPunct(r)) {
					characters[r] = true
				}
			}
		}
	}
	keep, order := make([]bool, len(uses)), []int{}
	for id := range uses {
		piece := m.subwords.Piece(int32(id))
		if bare := strings.TrimPrefix(strings.TrimPrefix(piece, "##"), "▁"); bare != "" {
			piece = bare
		}
		r, size := utf8.DecodeRuneInString(piece)
		if size == len(piece) && (r < utf8.RuneSelf || r == '▁' || r >= 0x600 && r <= 0x6ff || characters[r]) {
			keep[id] = true
			limit--
		} else if uses[id] > 0 {
			order = append(order, id)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(uses[b], uses[a]) })
	for _, id := range order[:max(0, min(limit, len(order)))] {
		keep[id] = true
	}
	return keep
}
