package tokenize

// punctuation scans the word that starts with the punctuation mark c.
func (s *scanner) punctuation(c char) (end int, _ role) {
	switch c.r {
	case '#', '@':
		if end, ok := s.tag(c.end); ok {
			return end, roleText
		}
	case '(':
		if end, ok := s.honorific(c.end); ok {
			return end, roleText
		}
	case ':':
		if end, ok := s.smiley(c.end); ok {
			return end, roleEmoji
		}
	}
	r := roleOf(c.r)
	if r == roleOpener || r == roleCloser || r == roleQuote {
		return c.end, r
	}
	end = s.repeatsEnd(c)
	if c.r == '.' && end > c.end {
		r = roleEllipsis
	}
	return end, r
}

// repeatsEnd returns the end of the run of c, such as "..." or "!!!".
func (s *scanner) repeatsEnd(c char) int {
	for {
		next := s.at(c.end)
		if next.r != c.r {
			return c.end
		}
		c = next
	}
}

// tag scans the name of a hashtag or mention.
func (s *scanner) tag(start int) (end int, ok bool) {
	for end = start; ; {
		c := s.at(end)
		switch {
		case c.r == '_':
			end = c.end
		case c.class.isWordPart():
			end, _ = s.run(end)
		default:
			return end, end > start
		}
	}
}

// smiley scans the mouth of ":)" or ":(((".
func (s *scanner) smiley(start int) (end int, ok bool) {
	mouth := s.at(start)
	if mouth.r != ')' && mouth.r != '(' {
		return 0, false
	}
	end = s.repeatsEnd(mouth)
	return end, mouth.r == ')' || s.at(end).class.isBlank()
}
