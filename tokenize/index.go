package tokenize

import "unicode/utf8"

// pieceIndex finds pieces by their text. Its zero value is empty.
type pieceIndex struct {
	ids     map[string]int32
	longest int // in bytes
}

func (x *pieceIndex) add(piece string, id int32) {
	if x.ids == nil {
		x.ids = map[string]int32{}
	}
	x.ids[piece] = id
	x.longest = max(x.longest, len(piece))
}

// prefixes yields the length and id of each piece that text starts with,
// shortest first.
func (x *pieceIndex) prefixes(text string, yield func(size int, id int32)) {
	for size := 1; size <= min(len(text), x.longest); size++ {
		if size < len(text) && !utf8.RuneStart(text[size]) {
			continue
		}
		if id, ok := x.ids[text[:size]]; ok {
			yield(size, id)
		}
	}
}

// cutAround appends the ids of the pieces found in text, leftmost and longest
// first, and leaves each stretch between them to cut.
func (x *pieceIndex) cutAround(dst []int32, text string, cut func([]int32, string) []int32) []int32 {
	for i := 0; i < len(text) && x.longest > 0; {
		size, id := 0, int32(0)
		x.prefixes(text[i:], func(n int, found int32) { size, id = n, found })
		if size == 0 {
			i++
			continue
		}
		if i > 0 {
			dst = cut(dst, text[:i])
		}
		dst, text, i = append(dst, id), text[i+size:], 0
	}
	if text == "" {
		return dst
	}
	return cut(dst, text)
}
