package tokenize

import "unicode"

// class is the part that a character plays in a word. The splitter and the
// Persian form share it, which is why spellings with one form split alike.
type class uint8

const (
	classNone      class = iota // before the first character, or after the last
	classSpace                  // white space and control characters
	classNewline                // any line or paragraph break
	classInvisible              // direction marks, ZWJ, BOM and other format characters
	classHalfSpace              // ZWNJ, and what people type in its place
	classSelector               // invisible, but a part of the emoji before it
	classPunct                  // punctuation and plain symbols
	classEmoji                  // pictographs
	classMark                   // vowel signs and combining accents
	classTatweel
	classArabic  // a letter of the Arabic script
	classForeign // a letter of any other script
	classDigit
)

const (
	zwnj       = '\u200c'
	zwj        = '\u200d'
	softHyphen = '\u00ad'
	tatweel    = '\u0640'

	// shortRunes is the number of characters that UTF-8 writes in one or two
	// bytes. They include the Latin and the Arabic alphabet.
	shortRunes = 0x800
)

var shortClasses = func() (table [shortRunes]class) {
	for r := range table {
		table[r] = classify(rune(r))
	}
	return table
}()

// isBlank reports whether c separates words.
func (c class) isBlank() bool { return c <= classNewline }

// isWordPart reports whether c is a letter, a digit or what adorns them.
func (c class) isWordPart() bool { return c >= classMark }

// isAlphanumeric reports whether c is a letter or a digit.
func (c class) isAlphanumeric() bool { return c >= classArabic }

// fitsHost reports whether c can stand between the dots of a host name.
func (c class) fitsHost() bool { return c == classForeign || c == classDigit }

func classOf(r rune) class {
	if r < shortRunes {
		return shortClasses[r]
	}
	return classify(r)
}

func classify(r rune) class {
	switch r {
	case zwnj, softHyphen, '\u200b':
		return classHalfSpace
	case '\n', '\v', '\f', '\r', '\u0085', '\u2028', '\u2029':
		return classNewline
	case tatweel:
		return classTatweel
	case '﷼': // a currency sign to Unicode, but the word ریال to a reader
		return classArabic
	}
	switch {
	case isPresentedMark(r):
		return classMark
	case 0x1f000 <= r && r <= 0x1faff: // by range, to include emoji newer than Go's tables
		return classEmoji
	case unicode.IsLetter(r) && inArabicBlock(r):
		return classArabic
	case unicode.IsLetter(r):
		return classForeign
	case unicode.IsDigit(r):
		return classDigit
	case unicode.Is(unicode.Variation_Selector, r), 0xe0020 <= r && r <= 0xe007f: // the latter spell regional flags
		return classSelector
	case unicode.IsMark(r):
		return classMark
	case unicode.IsSpace(r), unicode.IsControl(r):
		return classSpace
	case unicode.Is(unicode.Cf, r):
		return classInvisible
	case r >= 0x2190 && unicode.Is(unicode.So, r):
		return classEmoji
	}
	return classPunct
}

func inArabicBlock(r rune) bool {
	return 0x0600 <= r && r <= 0x06ff || 0x0750 <= r && r <= 0x077f || 0x0870 <= r && r <= 0x08ff ||
		isPresentationForm(r)
}

// isPresentationForm reports whether r is one of the positional shapes and
// ligatures that text copied from a PDF is made of.
func isPresentationForm(r rune) bool {
	return 0xfb50 <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefc
}

// isPresentedMark reports whether r is the presentation form of a vowel sign,
// which Unicode counts as a letter.
func isPresentedMark(r rune) bool {
	return 0xfe70 <= r && r <= 0xfe7f || 0xfc5e <= r && r <= 0xfc63 || 0xfcf2 <= r && r <= 0xfcf4
}
