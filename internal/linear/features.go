package linear

// A feature is the 64-bit hash of its template and its text, so no string is
// built or stored. Model files hold these hashes: they can never change.

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	hashStart = 0xcbf29ce484222325 // FNV-1a
	hashPrime = 0x100000001b3
	affixes   = 4 // the longest, in characters
)

func combine(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return high ^ low
}

// A profile is the hashes of one word's parts.
type profile struct {
	word, stem, shape  uint64
	prefixes, suffixes [affixes]uint64
	characters         int
	begins, continues  uint32 // the gazetteers with an entry that this word starts, or is further inside
}

var edge = profile{word: 1, stem: 1, shape: 1}

func (p *profile) describe(word string) {
	*p = profile{}
	h, previous := uint64(hashStart), byte(0)
	for _, r := range word {
		if r == '\u200c' && p.stem == 0 {
			p.stem = h
		}
		h = (h ^ uint64(r)) * hashPrime
		if p.characters < affixes {
			p.prefixes[p.characters] = h
		}
		p.characters++
		if class := classOf(r); class != previous {
			p.shape, previous = p.shape*hashPrime+uint64(class), class
		}
	}
	if p.word = h; p.stem == 0 {
		p.stem = h
	}
	if previous == '0' {
		p.shape += uint64(p.characters) << 8 // four digits are often a year
	}
	h = hashStart
	for i := range min(affixes, p.characters) {
		r, size := utf8.DecodeLastRuneInString(word)
		word = word[:len(word)-size]
		h = (h ^ uint64(r)) * hashPrime
		p.suffixes[i] = h
	}
}

func classOf(r rune) byte {
	switch {
	case r >= 0x621 && r <= 0x64a || r >= 0x671 && r <= 0x6d3:
		return 'p'
	case unicode.IsDigit(r):
		return '0'
	case unicode.IsUpper(r):
		return 'A'
	case unicode.IsLetter(r):
		return 'a'
	case r < utf8.RuneSelf && strings.ContainsRune("#@/:.", r):
		return byte(r)
	case r == '\u200c':
		return 'z'
	}
	return '-'
}

// reach is how many words a feature sees on each side.
const reach = 2

// appendFeatures appends the features of the middle word of 2·reach+1.
func appendFeatures(dst []uint64, w *[2*reach + 1]profile) []uint64 {
	before, this, after := &w[1], &w[2], &w[3]
	dst = append(dst,
		combine(0, 0),
		combine(1, w[0].word), combine(2, before.word), combine(3, this.word), combine(4, after.word), combine(5, w[4].word),
		combine(6, combine(before.word, this.word)), combine(7, combine(this.word, after.word)),
		combine(8, combine(w[0].word, before.word)), combine(9, combine(after.word, w[4].word)),
		combine(10, this.stem), combine(11, combine(before.shape, combine(this.shape, after.shape))), combine(12, this.shape),
		combine(13, before.suffixes[1]), combine(14, after.suffixes[1]), combine(15, before.prefixes[3]), combine(16, after.prefixes[2]),
		combine(17, combine(before.word, this.suffixes[0])),
	)
	for i := range min(affixes, this.characters) {
		dst = append(dst, combine(20, this.prefixes[i]), combine(21, this.suffixes[i]))
	}
	for i := reach - 1; i <= reach+1; i++ {
		for lists := uint64(w[i].continues)<<32 | uint64(w[i].begins); lists != 0; lists &= lists - 1 {
			dst = append(dst, combine(uint64(30+i), uint64(bits.TrailingZeros64(lists))))
		}
	}
	return dst
}
