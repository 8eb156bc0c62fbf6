package tokenize

import (
	"slices"
	"unicode/utf8"
)

// Trim returns a tokenizer with only the special pieces and those that keep
// chooses, in their old order, and the old id of each new one. A word whose
// pieces were all kept is cut as before, and any other into the pieces that
// are left. A BPE vocabulary also keeps its bytes, and the pieces that a kept
// one is merged from.
func (s *Subwords) Trim(keep func(id int32) bool) (trimmed *Subwords, oldIDs []int32) {
	old := s.vocabulary
	kept := make([]bool, len(old.pieces))
	for id, piece := range old.pieces {
		kept[id] = keep(int32(id)) || old.Family == familyBPE && utf8.RuneCountInString(piece) == 1
	}
	for _, id := range old.specialIDs() {
		kept[id] = true
	}
	keepMergedParts(kept, old.merges)

	v := *old
	v.pieces, v.scores, v.merges, v.Trained = nil, nil, nil, 0
	newID := make([]int32, len(kept))
	for id, piece := range old.pieces {
		if !kept[id] {
			continue
		}
		newID[id] = int32(len(v.pieces))
		v.pieces, oldIDs = append(v.pieces, piece), append(oldIDs, int32(id))
		if id < len(old.scores) {
			v.scores = append(v.scores, old.scores[id])
		}
		if id < int(old.Trained) {
			v.Trained++
		}
	}
	renumber := func(ids []int32) (left []int32) {
		for _, id := range ids {
			if kept[id] {
				left = append(left, newID[id])
			}
		}
		return left
	}
	v.Start, v.End, v.Unknown = newID[old.Start], newID[old.End], newID[old.Unknown]
	v.Special, v.AddedRaw, v.AddedNormal = renumber(old.Special), renumber(old.AddedRaw), renumber(old.AddedNormal)
	for _, m := range old.merges {
		if kept[m.result] {
			v.merges = append(v.merges, merge{left: newID[m.left], right: newID[m.right], result: newID[m.result]})
		}
	}
	return newSubwords(&v), oldIDs
}

func keepMergedParts(kept []bool, merges []merge) {
	// Parts are nearly always made before their use, so one pass back does it.
	for changed := true; changed; {
		changed = false
		for _, m := range slices.Backward(merges) {
			if kept[m.result] && (!kept[m.left] || !kept[m.right]) {
				kept[m.left], kept[m.right], changed = true, true, true
			}
		}
	}
}
