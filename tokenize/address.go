package tokenize

import "strings"

// address scans a link or a mail address at s.pos. Both start with a name (a
// scheme, a host or a mailbox), and what follows the name tells them apart.
func (s *scanner) address() (end int, ok bool) {
	if s.pos < s.noAddressBefore {
		return 0, false
	}
	end, isHost := s.name(s.pos, "._-+%")
	switch c := s.at(end); {
	case c.r == '@':
		if end, isHost := s.name(c.end, ".-"); isHost {
			return end, true
		}
	case c.r == ':' && s.hasPrefix(c.end, "//"), isHost && (c.r == '/' || s.hasPrefix(s.pos, "www.")):
		return s.linkEnd(end), true
	}
	// Without this, each word of "a-a-a-…" would read the rest again.
	s.noAddressBefore = end
	return 0, false
}

// name scans letters and digits with any of the inner characters between them.
// The name can be a host if two letters or more follow its last dot.
func (s *scanner) name(start int, inner string) (end int, isHost bool) {
	end = start
	suffix := -1 // letters since the last dot; negative after anything else
	for c := s.at(start); ; c = s.at(c.end) {
		switch {
		case c.class == classForeign && suffix >= 0:
			suffix++
		case c.r == '.' && end > start:
			suffix = 0
		case c.class.fitsHost(), end > start && strings.ContainsRune(inner, c.r):
			suffix = -1
		default:
			return end, isHost
		}
		if c.class.fitsHost() {
			end, isHost = c.end, suffix >= 2
		}
	}
}

func (s *scanner) hasPrefix(i int, prefix string) bool {
	for _, r := range prefix {
		c := s.at(i)
		if c.r != r {
			return false
		}
		i = c.end
	}
	return true
}

// linkEnd scans what follows a link's scheme or host, leaving out the
// punctuation of the sentence around it.
func (s *scanner) linkEnd(end int) int {
	open, inPath := 0, false
	for c := s.at(end); ; c = s.at(c.end) {
		inPath = inPath || c.r == '/'
		switch {
		case c.class.fitsHost(), c.class.isWordPart() && inPath, strings.ContainsRune("/=_-", c.r):
			end = c.end
		case c.r == '(':
			open++
		case c.r == ')' && open > 0:
			open--
			end = c.end
		case !strings.ContainsRune(".,:;?!#@&%+~*$'", c.r):
			return end
		}
	}
}
