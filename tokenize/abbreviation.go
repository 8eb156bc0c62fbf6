package tokenize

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
	"اف": initial, "جی": initial, "اچ": initial, "ال": initial, "آر": initial, "تی": initial,
	"کیو": initial, "ایکس": initial, "دبلیو": initial,

	"ای": maybeInitial, "بی": maybeInitial, "سی": maybeInitial, "دی": maybeInitial, "آی": maybeInitial,
	"کی": maybeInitial, "ام": maybeInitial, "ان": maybeInitial, "او": maybeInitial, "پی": maybeInitial,
	"اس": maybeInitial, "یو": maybeInitial, "وی": maybeInitial, "وای": maybeInitial, "زد": maybeInitial,

	"Mr": initial, "Mrs": initial, "Ms": initial, "Dr": initial, "Prof": initial, "St": initial,
	"Jr": initial, "Inc": initial, "Ltd": initial, "Co": initial, "vs": initial, "Ph.D": initial,
}

// honorifics are the blessings that follow a name in brackets. Corpora count
// them, brackets and all, as one word of the name.
var honorifics = map[string]bool{"ع": true, "ص": true, "س": true, "ره": true, "عج": true, "رض": true}

// maxShortWordBytes leaves the longest of the above room for any marks.
const maxShortWordBytes = 64

// foldBuffer holds any short word folded: a ligature can grow thirteenfold.
type foldBuffer [13 * maxShortWordBytes]byte

// folded returns text[start:end] in the Persian form, or nil if it is not short.
func (s *scanner) folded(buffer *foldBuffer, start, end int) []byte {
	if end-start > maxShortWordBytes {
		return nil
	}
	return appendFolded(buffer[:0], s.text[start:end])
}

func (s *scanner) shortWord(start, end int) shortWord {
	var buffer foldBuffer
	word := s.folded(&buffer, start, end)
	switch {
	case len(word) == 1 && 'a' <= word[0] && word[0] <= 'z':
		return maybeInitial
	case len(word) == 2 && word[0]&0xfc == 0xd8 && s.at(start).class != classDigit, isLatinInitials(word):
		return initial
	}
	return letterNames[string(word)]
}

// isLatinInitials reports whether word is like "F", "U.S" or "e.g".
func isLatinInitials(word []byte) bool {
	for i, b := range word {
		if i%2 == 0 && classOf(rune(b&0x7f)) != classForeign || i%2 == 1 && b != '.' || b >= 0x80 {
			return false
		}
	}
	return len(word)%2 == 1
}

// abbreviation extends the word from s.pos to end, which a dot follows, over
// "ه.ق." or "بی.بی.سی", or over the dot of a lone initial.
func (s *scanner) abbreviation(end int) (_ int, ok bool) {
	first := s.shortWord(s.pos, end)
	if first == ordinaryWord {
		return 0, false
	}
	ok = first == initial || s.afterInitial
	firstEnd := end
	for {
		dot, isDot := s.loneDot(end)
		if !isDot {
			return end, end > firstEnd
		}
		if end, _ = s.run(dot); s.shortWord(dot, end) == ordinaryWord {
			return dot, ok || s.initialFollows(dot)
		}
		ok = true
	}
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
	return isDot && s.shortWord(space.end, end) != ordinaryWord
}

// honorific scans what follows the opening bracket of "(ره)".
func (s *scanner) honorific(start int) (end int, ok bool) {
	end, after := s.run(start)
	var buffer foldBuffer
	return after.end, after.r == ')' && honorifics[string(s.folded(&buffer, start, end))]
}
