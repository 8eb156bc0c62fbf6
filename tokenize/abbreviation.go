package tokenize

import (
	"strings"
	"unicode/utf8"
)

// shortWord is a word's part in an abbreviation.
type shortWord uint8

const (
	ordinaryWord shortWord = iota
	maybeInitial           // also an ordinary word, so its neighbours decide
	initial
)

// letterNames holds the Latin letters as Persian spells them, and the English
// abbreviations that stand before or in a name.
var letterNames = map[string]shortWord{
	"بی": initial, "سی": initial, "اف": initial, "جی": initial, "اچ": initial, "آی": initial, "ال": initial,
	"پی": initial, "کیو": initial, "آر": initial, "اس": initial, "تی": initial, "یو": initial,
	"دبلیو": initial, "دابلیو": initial, "ایکس": initial,

	"ای": maybeInitial, "دی": maybeInitial, "کی": maybeInitial, "ام": maybeInitial, "ان": maybeInitial,
	"او": maybeInitial, "وی": maybeInitial, "وای": maybeInitial, "زد": maybeInitial,

	"Mr": initial, "Mrs": initial, "Ms": initial, "Dr": initial, "Prof": initial, "St": initial,
	"Jr": initial, "Inc": initial, "Ltd": initial, "Co": initial, "vs": initial, "Ph.D": initial,
}

// honorifics are the blessings that follow a name in brackets. Corpora count
// them, brackets and all, as one word of the name.
var honorifics = map[string]bool{"ع": true, "ص": true, "س": true, "ره": true, "عج": true, "رض": true}

func shortWordOf(word string) shortWord {
	var buffer foldBuffer
	folded := buffer.fold(word)
	switch r, size := utf8.DecodeRune(folded); {
	case size == len(folded) && 'a' <= r && r <= 'z':
		return maybeInitial
	case size == len(folded) && classOf(r) == classArabic, isLatinInitials(folded):
		return initial
	}
	return letterNames[string(folded)]
}

// isLatinInitials reports whether word is like "F", "U.S" or "e.g".
func isLatinInitials(word []byte) bool {
	for i, b := range word {
		if b >= utf8.RuneSelf || i%2 == 0 && shortClasses[b] != classForeign || i%2 == 1 && b != '.' {
			return false
		}
	}
	return len(word)%2 == 1
}

// abbreviation extends the word from s.pos to end, which a dot follows, over
// "ه.ق." or "بی.بی.سی", or over the dot of a lone initial.
func (s *scanner) abbreviation(end int) (_ int, ok bool) {
	first := shortWordOf(s.text[s.pos:end])
	if first == ordinaryWord {
		return 0, false
	}
	chained := strings.Contains(s.text[s.pos:end], ".") // as "U.S" is, which run reads whole
	for ; ; chained = true {
		dot, isDot := s.loneDot(end)
		if !isDot {
			return end, chained
		}
		if end, _ = s.run(dot); shortWordOf(s.text[dot:end]) == ordinaryWord {
			return dot, chained || s.afterInitial || first == initial && s.wordFollows(dot) || s.initialFollows(dot)
		}
	}
}

// wordFollows reports whether a word starts at offset i, or after a space there.
func (s *scanner) wordFollows(i int) bool {
	c := s.at(i)
	if c.class == classSpace {
		c = s.at(c.end)
	}
	return c.class.isAlphanumeric()
}

// loneDot returns the end of the dot at offset i, unless it starts an ellipsis.
func (s *scanner) loneDot(i int) (end int, ok bool) {
	c := s.at(i)
	return c.end, c.r == '.' && s.at(c.end).r != '.'
}

// initialFollows reports whether a space and a dotted initial lie at offset i.
func (s *scanner) initialFollows(i int) bool {
	space := s.at(i)
	if space.class != classSpace {
		return false
	}
	end, _ := s.run(space.end)
	_, isDot := s.loneDot(end)
	return isDot && shortWordOf(s.text[space.end:end]) != ordinaryWord
}

// honorific scans what follows the opening bracket of "(ره)".
func (s *scanner) honorific(start int) (end int, ok bool) {
	end, after := s.run(start)
	return after.end, after.r == ')' && lookUp(honorifics, s.text[start:end])
}
