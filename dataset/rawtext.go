package dataset

// parseRawText reads running text, in which a sentence never crosses a line.
func (r *reader) parseRawText(t *text) error {
	for line, ok := t.next(); ok; line, ok = t.next() {
		if err := r.emitText(line, t.place()); err != nil {
			return err
		}
	}
	return t.err
}

func (r *reader) emitText(running string, place ParseError) error {
	sentences, err := FromText(running)
	if err == nil {
		err = checkLengths(sentences)
	}
	if err != nil {
		return r.fault(place, err)
	}
	return r.emitAll(sentences)
}
