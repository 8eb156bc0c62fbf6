package tokenize

// Byte-level BPE, as RoBERTa uses it: start from one piece for each byte, and
// apply the earliest merge that fits until none does. sugarme/tokenizer's is
// not used because it takes equal merges in no set order, where the leftmost
// is right, and so miscuts runs of one character.

import (
	"container/heap"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/pretokenizer"
)

type bpeSettings struct {
	DropUnknown bool `json:"drop_unknown"` // a byte that has no piece gives none
}

type merge struct{ left, right, result int32 }

// noPiece stands for a dropped byte, or a symbol merged into the one before it.
const noPiece = -1

type byteBPE struct {
	byteIDs [256]int32
	merges  []merge
	ranks   map[[2]int32]int // the index in merges of each pair
}

func newByteBPE(v *vocabulary) *byteBPE {
	b := &byteBPE{merges: v.merges, ranks: make(map[[2]int32]int, len(v.merges))}
	for rank, m := range v.merges {
		b.ranks[[2]int32{m.left, m.right}] = rank
	}
	index := v.trainedIDs()
	for value, piece := range pretokenizer.BytesChar {
		id, ok := index.ids[piece]
		if !ok && v.BPE.DropUnknown {
			id = noPiece
		} else if !ok {
			id = v.Unknown
		}
		b.byteIDs[value] = id
	}
	return b
}

func (*byteBPE) normalize(text string) string { return text }

func (b *byteBPE) appendPieces(dst []int32, text string) []int32 {
	if text[0] != ' ' {
		text = " " + text
	}
	for text != "" {
		size := bpePartSize(text)
		dst, text = b.appendMerged(dst, text[:size]), text[size:]
	}
	return dst
}

// bpePartSize returns the length of the match at the start of text of GPT-2's
// pattern, whose lookahead Go's regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func bpePartSize(text string) int {
	for _, contraction := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, contraction) {
			return len(contraction)
		}
	}
	body := text
	if len(text) > 1 && text[0] == ' ' {
		body = text[1:]
	}
	first, _ := utf8.DecodeRuneInString(body)
	kind := bpeClass(first)
	rest := strings.TrimLeftFunc(body, func(r rune) bool { return bpeClass(r) == kind })
	size := len(text) - len(rest)
	if _, last := utf8.DecodeLastRuneInString(text[:size]); kind == classSpace && rest != "" && size > last {
		return size - last // the last space goes with what follows
	}
	return size
}

func bpeClass(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return classForeign
	case unicode.IsNumber(r):
		return classDigit
	case unicode.IsSpace(r):
		return classSpace
	}
	return classPunct
}

// symbol is a piece in a doubly linked list.
type symbol struct {
	id             int32
	previous, next int
}

func (b *byteBPE) appendMerged(dst []int32, part string) []int32 {
	symbols := make([]symbol, 0, len(part))
	for i := range len(part) {
		if id, n := b.byteIDs[part[i]], len(symbols); id != noPiece {
			symbols = append(symbols, symbol{id: id, previous: n - 1, next: n + 1})
		}
	}
	rankAt := func(i int) (rank int, ok bool) {
		if i < 0 || symbols[i].next == len(symbols) {
			return 0, false
		}
		rank, ok = b.ranks[[2]int32{symbols[i].id, symbols[symbols[i].next].id}]
		return rank, ok
	}
	var queue mergeQueue
	enqueue := func(i int) {
		if rank, ok := rankAt(i); ok {
			heap.Push(&queue, queuedMerge{rank: rank, position: i})
		}
	}
	for i := range symbols {
		enqueue(i)
	}
	for len(queue) > 0 {
		top := heap.Pop(&queue).(queuedMerge)
		if rank, ok := rankAt(top.position); !ok || rank != top.rank {
			continue // one of the pair has merged since
		}
		left := &symbols[top.position]
		right := &symbols[left.next]
		left.id, left.next, right.id = b.merges[top.rank].result, right.next, noPiece
		if left.next < len(symbols) {
			symbols[left.next].previous = top.position
		}
		enqueue(left.previous)
		enqueue(top.position)
	}
	for i := 0; i < len(symbols); i = symbols[i].next {
		dst = append(dst, symbols[i].id)
	}
	return dst
}

type queuedMerge struct{ rank, position int }

// mergeQueue is a heap with the earliest merge on top, and of those the leftmost.
type mergeQueue []queuedMerge

func (q mergeQueue) Len() int      { return len(q) }
func (q mergeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *mergeQueue) Push(x any)   { *q = append(*q, x.(queuedMerge)) }

func (q mergeQueue) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].position < q[j].position
}

func (q *mergeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
