package tokenize

// Many people type a space where a suffix needs ZWNJ: "کتاب ها" for "کتاب‌ها".
// Corpora count the two parts as one word, so the scanner joins them. The verb
// prefix "می" is not joined: it is also May, the month and the surname.

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// suffixRule says which words a detached suffix joins.
type suffixRule uint8

const (
	notSuffix suffixRule = iota
	afterAny
	afterHeh // the only letter after which it is written apart
)

var suffixes = map[string]suffixRule{
	"ها": afterAny, "های": afterAny, "هایی": afterAny, "هائی": afterAny, "هاست": afterAny,
	"هایم": afterAny, "هایت": afterAny, "هایش": afterAny, "هایمان": afterAny, "هایتان": afterAny, "هایشان": afterAny,
	"تر": afterAny, "ترین": afterAny, "المللی": afterAny, "الدین": afterAny,
	"ی": afterHeh, "ای": afterHeh, "اش": afterHeh, "ایم": afterHeh, "اید": afterHeh, "اند": afterHeh,
}

// suffixesEnd extends the word from s.pos to end, which the character after
// follows, over its detached suffixes.
func (s *scanner) suffixesEnd(end int, after char) int {
	for isGap(after) {
		start := s.gapEnd(after.end)
		if !s.mayStartSuffix(start) {
			break
		}
		suffixEnd, next := s.run(start)
		suffix := s.text[start:suffixEnd]
		if !takesSuffix(s.text[s.pos:end], suffix) || s.spellsAcronym(suffix, next) {
			break
		}
		end, after = suffixEnd, next
	}
	return end
}

func isGap(c char) bool { return c.class == classSpace && (c.r == ' ' || unicode.Is(unicode.Zs, c.r)) }

// gapEnd passes over a few more spaces. Many are a layout, not a slip.
func (s *scanner) gapEnd(i int) int {
	for more := 0; more < 3 && s.plainArabic(i) == 0 && isGap(s.at(i)); more++ {
		i = s.at(i).end
	}
	return i
}

// mayStartSuffix rules out most words by their first two letters, for speed.
func (s *scanner) mayStartSuffix(i int) bool {
	first, second := s.plainArabic(i), s.plainArabic(i+2)
	if first == 0 {
		return s.at(i).class == classArabic
	}
	if second == 0 { // a mark, or the end of the word
		return first != 'و' // the commonest word of all
	}
	switch second = persianLetter(second); persianLetter(first) {
	case 'ه':
		return second == 'ا'
	case 'ت':
		return second == 'ر'
	case 'ا':
		return second == 'ی' || second == 'ل' || second == 'ش' || second == 'ن'
	}
	return false
}

func takesSuffix(word, suffix string) bool {
	rule := lookUp(suffixes, suffix)
	if rule == notSuffix {
		return false
	}
	var buffer foldBuffer
	stem := buffer.fold(word)
	if rule == afterAny {
		return utf8.RuneCount(stem) >= 2 // not "و"
	}
	return utf8.RuneCount(stem) >= 3 && bytes.HasSuffix(stem, []byte("ه")) // not "که" or "به"
}

// spellsAcronym reports whether the supposed suffix is the first of several
// letter names, as in "شبکه ای بی سی".
func (s *scanner) spellsAcronym(suffix string, after char) bool {
	if lookUp(letterNames, suffix) == ordinaryWord {
		return false
	}
	if after.r == '.' && s.initialFollows(after.end) {
		return true
	}
	nextEnd, _ := s.run(after.end)
	return (after.r == '.' || after.class == classSpace) && lookUp(letterNames, s.text[after.end:nextEnd]) != ordinaryWord
}
