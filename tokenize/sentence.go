package tokenize

// role is what a word means for the end of its sentence.
type role uint8

const (
	roleNone role = iota
	roleText
	roleAbbreviation
	roleNumber
	roleEmoji
	roleFullStop
	roleExclamation // or question
	roleEllipsis
	roleComma // or semicolon
	roleColon
	roleOpener
	roleCloser
	roleQuote // straight, so it opens or closes
	roleSymbol
)

func roleOf(punct rune) role {
	switch punct {
	case '.', '۔', '。', '।':
		return roleFullStop
	case '!', '?', '؟', '！', '？', '‼', '⁉':
		return roleExclamation
	case '…':
		return roleEllipsis
	case ',', '،', ';', '؛':
		return roleComma
	case ':':
		return roleColon
	case '«', '(', '[', '{', '“', '‘', '‹', '﴿':
		return roleOpener
	case '»', ')', ']', '}', '”', '’', '›', '﴾':
		return roleCloser
	case '"', '\'':
		return roleQuote
	}
	return roleSymbol
}

// sentence follows the words of a text to see where its sentences end. In
// doubt it reads on: a missed end costs a model little, and a false one can
// cut a name in two.
type sentence struct {
	previous role
	ending   role // the full stop or exclamation that is about to end the sentence
	hasText  bool // so far more than a list item's number or punctuation
	inSpeech bool // the last quotation or bracket opened after a colon
}

// endsBefore takes the next word and reports whether it starts a sentence.
func (s *sentence) endsBefore(t token) bool {
	ends := t.before == classNewline
	if ends {
		*s = sentence{}
	}
	r := t.role
	if r == roleQuote {
		r = roleCloser
		if t.before != classNone || s.previous == roleColon {
			r = roleOpener
		}
	}
	switch r {
	case roleFullStop, roleExclamation:
		if s.hasText {
			s.ending = r
		}
	case roleComma, roleColon:
		s.ending = roleNone
	case roleCloser:
		if s.ending == roleExclamation && !s.inSpeech { // a title, or "(!)"
			s.ending = roleNone
		}
	case roleEmoji, roleEllipsis: // these stay with what they follow
	default:
		if s.ending != roleNone {
			ends, s.ending, s.hasText = true, roleNone, false
		}
		s.hasText = s.hasText || r == roleText || r == roleAbbreviation
		if r == roleOpener {
			s.inSpeech = s.previous == roleColon
		}
	}
	s.previous = r
	return ends
}
