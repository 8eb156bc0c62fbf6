package tokenize

// The form "persian-1". Saved models depend on every rule here, and the tests
// pin them: to change one, add a form.

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	maddaAbove = '\u0653'
	hamzaAbove = '\u0654'
)

// persianLetter returns the Persian letter that r is typed in place of, or r.
func persianLetter(r rune) rune {
	switch r {
	case '\u064a', '\u0649', '\u06d2': // Arabic yeh, alef maksura, Urdu yeh
		return 'ی'
	case '\u06d3': // Urdu yeh with hamza
		return 'ئ'
	case '\u0643', '\u06aa': // Arabic kaf, swash kaf
		return 'ک'
	case '\u0629', '\u06c0', '\u06d5', '\u06be', '\u06c1', '\u06c2', '\u06c3': // teh marbuta, heh with ezafe, Kurdish and Urdu hehs
		return 'ه'
	case '\u0625', '\u0671': // alef with hamza below, alef wasla
		return 'ا'
	}
	return r
}

// withMark returns the letter that base and mark spell together, or base.
// Unlike NFC it knows the Persian yeh.
func withMark(base, mark rune) rune {
	switch [2]rune{base, mark} {
	case [2]rune{'ا', maddaAbove}:
		return 'آ'
	case [2]rune{'ا', hamzaAbove}:
		return 'أ'
	case [2]rune{'و', hamzaAbove}:
		return 'ؤ'
	case [2]rune{'ی', hamzaAbove}:
		return 'ئ'
	}
	return base
}

// digitValue returns the value of an ASCII, Arabic or Persian digit.
func digitValue(r rune) (value rune, ok bool) {
	for _, zero := range [...]rune{'0', '\u0660', '۰'} {
		if zero <= r && r <= zero+9 {
			return r - zero, true
		}
	}
	return 0, false
}

// trait is what isPlainPersian needs to know of a character.
type trait uint8

const (
	traitRewritten trait = 1 << iota // the form may change it
	traitForeign
	traitASCIIDigit
	traitPersianDigit
)

var shortTraits = func() (table [shortRunes]trait) {
	for i, c := range shortClasses {
		switch r := rune(i); {
		case '0' <= r && r <= '9':
			table[r] = traitASCIIDigit
		case '۰' <= r && r <= '۹':
			table[r] = traitPersianDigit
		case c == classForeign && r < 0x300: // NFC leaves all before the combining accents alone
			table[r] = traitForeign
		case c == classArabic && persianLetter(r) == r, c == classPunct && (r < 0x300 || inArabicBlock(r)):
		default:
			table[r] = traitRewritten
		}
	}
	return table
}()

// isPlainPersian reports whether one look at each character shows that word is
// in the form already. It is true of nearly all words that are.
func isPlainPersian(word string) bool {
	var seen trait
	previous := classNone
	for _, r := range word {
		switch {
		case r < shortRunes:
			if previous == classHalfSpace && !shortClasses[r].isWordPart() {
				return false
			}
			seen |= shortTraits[r]
			previous = shortClasses[r]
		case r == zwnj && previous.isWordPart():
			previous = classHalfSpace
		default:
			return false
		}
	}
	wrongDigit := traitASCIIDigit
	if seen&traitForeign != 0 {
		wrongDigit = traitPersianDigit
	}
	return seen&(traitRewritten|wrongDigit) == 0 && previous != classHalfSpace
}

func toPersian(word string) string {
	composed := norm.NFC.String(word)
	var buffer [256]byte
	switch folded := appendFolded(buffer[:0], composed); {
	case len(folded) == 0 && strings.ContainsRune(word, tatweel):
		return string(tatweel) // a dash
	case len(folded) == 0:
		return word
	case string(folded) == composed:
		return composed
	default:
		// Dropping a character can bring a letter and its accent together.
		return norm.NFC.String(string(folded))
	}
}

// appendFolded appends word in the Persian form, but for the composing of
// other scripts' letters. It may append nothing.
func appendFolded(dst []byte, word string) []byte {
	f := folder{zero: '۰'}
	if strings.ContainsFunc(word, func(r rune) bool { return classOf(r) == classForeign }) {
		f.zero = '0'
	}
	for i, r := range word {
		if !isPresentationForm(r) || isPresentedMark(r) {
			dst = f.append(dst, r)
			continue
		}
		letters := norm.NFKD.PropertiesString(word[i:]).Decomposition()
		if letters == nil {
			dst = f.append(dst, r)
		}
		for len(letters) > 0 {
			letter, size := utf8.DecodeRune(letters)
			dst, letters = f.append(dst, letter), letters[size:]
		}
	}
	return dst
}

// folder rewrites one word, a character at a time.
type folder struct {
	zero   rune // of the digits to write
	last   rune // the last character written, 0 at first
	joiner rune // a ZWNJ or ZWJ that waits to see what follows it
}

func (f *folder) append(dst []byte, r rune) []byte {
	c := classOf(r)
	switch {
	case r == zwj && f.joiner == 0:
		f.joiner = zwj
		return dst
	case c == classInvisible, c == classSelector, c == classTatweel:
		return dst
	case r == softHyphen && classOf(f.last) != classArabic:
		return dst // only Persian typists use it as a half space
	case c == classHalfSpace, c.isBlank():
		f.joiner = zwnj
		return dst
	case c == classMark && inArabicBlock(r):
		if letter := withMark(f.last, r); letter != f.last {
			dst = utf8.AppendRune(dst[:len(dst)-utf8.RuneLen(f.last)], letter)
			f.last = letter
		}
		return dst
	}
	if f.joiner == zwnj && classOf(f.last).isWordPart() && c.isWordPart() ||
		f.joiner == zwj && takesZWJ(f.last) && takesZWJ(r) {
		dst = utf8.AppendRune(dst, f.joiner)
	}
	if value, ok := digitValue(r); ok {
		r = f.zero + value
	}
	f.last, f.joiner = persianLetter(r), 0
	return utf8.AppendRune(dst, f.last)
}

// takesZWJ reports whether a ZWJ beside r can carry meaning, as it does in
// emoji and from Devanagari onwards. In Persian it only picks a letter's shape.
func takesZWJ(r rune) bool { return r >= 0x900 }
