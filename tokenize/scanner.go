package tokenize

// The scanner finds one word at a time, by the class of its first character.
// Every rule reads through scanner.at, which hides the characters that spelling
// adds or leaves out. No rule rereads text more than a fixed number of times.

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

type scanner struct {
	text   string
	pos    int    // where the previous word ended
	window string // text, cut where the current word would pass MaxWordBytes

	afterInitial    bool // the previous word was an abbreviation
	noAddressBefore int  // a search for a link or mail address failed up to here
}

// token is a word, with what the sentence rules ask about it.
type token struct {
	start, end int
	role       role
	before     class // classSpace, classNewline, or classNone if it touches the previous word
}

// char is a visible character together with its marks.
type char struct {
	end       int
	r         rune
	class     class
	halfSpace bool // one comes before it
}

// next returns the next word, or false at the end of the text.
func (s *scanner) next() (token, bool) {
	var t token
	for s.pos < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.pos:])
		c := classOf(r)
		if c >= classPunct {
			s.limitWindow()
			t.start = s.pos
			t.end, t.role = s.word(c)
			s.pos, s.afterInitial = t.end, t.role == roleAbbreviation
			return t, true
		}
		if c.isBlank() {
			t.before = max(t.before, c)
		}
		s.pos += size
	}
	return t, false
}

func (s *scanner) limitWindow() {
	end := min(s.pos+MaxWordBytes, len(s.text))
	for end < len(s.text) && !utf8.RuneStart(s.text[end]) {
		end--
	}
	s.window = s.text[:end]
}

// at returns the first visible character or blank from offset i on.
func (s *scanner) at(i int) char {
	halfSpace := false
	for i < len(s.window) {
		r, size := utf8.DecodeRuneInString(s.window[i:])
		i += size
		switch c := classOf(r); {
		case c.isBlank():
			return char{end: i, r: r, class: c}
		case c == classHalfSpace:
			halfSpace = true
		case c >= classPunct:
			return char{end: s.marksEnd(i), r: r, class: c, halfSpace: halfSpace}
		}
	}
	return char{end: i}
}

// marksEnd returns the end of the marks at offset end, or end if there are none.
func (s *scanner) marksEnd(end int) int {
	for i := end; i < len(s.window); {
		r, size := utf8.DecodeRuneInString(s.window[i:])
		i += size
		if c := classOf(r); c == classMark || c == classSelector {
			end = i
		} else if c != classInvisible {
			break
		}
	}
	return end
}

// word scans the word at s.pos, whose first character is of class first.
func (s *scanner) word(first class) (end int, _ role) {
	switch first {
	case classPunct:
		return s.punctuation(s.at(s.pos))
	case classEmoji:
		return s.emoji(), roleEmoji
	case classForeign, classDigit:
		if end, ok := s.address(); ok {
			return end, roleText
		}
	}
	end, after := s.run(s.pos)
	if first == classDigit {
		return end, roleNumber
	}
	if after.r == '.' {
		if end, ok := s.abbreviation(end); ok {
			return end, roleAbbreviation
		}
	}
	if first == classArabic {
		end = s.suffixesEnd(end, after)
	}
	return end, roleText
}

// run scans the letters and digits at offset end, with the punctuation that
// belongs between them. It also returns the character that stopped it.
func (s *scanner) run(end int) (int, char) {
	last := classNone
	for {
		if last == classNone || last == classArabic {
			for s.plainArabic(end) != 0 {
				end, last = end+2, classArabic
			}
		}
		c := s.at(end)
		if c.class == classPunct {
			next := s.at(c.end)
			if !s.connects(last, c.r, next) {
				return end, c
			}
			c = next
		} else if !c.class.isWordPart() || !c.halfSpace && !adjoins(last, c.class) {
			return end, c
		}
		end = c.end
		if c.class == classTatweel && last == classNone {
			last = classArabic
		} else if c.class.isAlphanumeric() {
			last = c.class
		}
	}
}

// plainArabic returns the letter from U+0600 to U+06FF at offset i, or else 0.
// It is a short cut past scanner.at for what most of a Persian text is.
func (s *scanner) plainArabic(i int) rune {
	if i+1 < len(s.window) && s.window[i]&0xfc == 0xd8 {
		if r := rune(s.window[i]&0x1f)<<6 | rune(s.window[i+1]&0x3f); shortClasses[r] == classArabic {
			return r
		}
	}
	return 0
}

// adjoins reports whether neighbours of these classes are in one word. Persian
// letters part from digits and Latin letters, since typists drop that space.
func adjoins(last, next class) bool {
	switch {
	case last == classNone, next == classMark:
		return true
	case next == classTatweel:
		return last != classDigit // there it is a dash
	}
	return (last == classArabic) == (next == classArabic)
}

// connects reports whether punctuation between last and next is inside a word.
func (s *scanner) connects(last class, punct rune, next char) bool {
	if !last.fitsHost() || !next.class.fitsHost() {
		return false
	}
	digits := last == classDigit && next.class == classDigit
	switch punct {
	case '_':
		return true
	case '.':
		return last == next.class
	case '\'', '’', '&':
		return last == classForeign && next.class == classForeign
	case ',', '/', ':', '-', '٫', '٬':
		return digits
	case '،': // marks thousands, but also lists numbers
		return digits && s.startsThreeDigits(next)
	}
	return false
}

func (s *scanner) startsThreeDigits(c char) bool {
	count := 0
	for ; c.class == classDigit && count <= 3; c = s.at(c.end) {
		count++
	}
	return count == 3
}

// emoji scans one pictograph, however many characters spell it.
func (s *scanner) emoji() int {
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(s.window[s.pos:], -1)
	return s.marksEnd(s.pos + len(strings.TrimRight(cluster, "\u200c\u200d")))
}
