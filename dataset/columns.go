package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A columnParser gathers the rows of a column file into sentences.
type columnParser struct {
	*reader
	*layout
	text *text

	words, wordTags, unmarked []string
	faulty                    bool
	// The last row's values in the sentence and position columns.
	lastName                   string
	lastSentence, lastPosition int
}

func (r *reader) parseColumns(t *text) error {
	l, err := r.findLayout(t)
	if err != nil {
		return err
	}
	if l == nil {
		return r.parseRawText(t)
	}
	p := columnParser{reader: r, layout: l, text: t, lastSentence: -1, lastPosition: -1}
	for line, ok := t.next(); ok; line, ok = t.next() {
		if err := p.parseLine(line); err != nil {
			return err
		}
	}
	if t.err != nil {
		return t.err
	}
	return p.endSentence()
}

func (p *columnParser) parseLine(line string) error {
	place := p.text.place()
	cells, err := p.splitRow(line, p.text)
	switch {
	case err == nil && p.isEmptyRow(cells):
		if p.sentenceNamed {
			return nil // that column knows better
		}
		return p.endSentence()
	case isDocumentStart(cellAt(cells, 0)), isDocumentStart(cellAt(cells, p.word)), p.table && slices.Equal(cells, p.header):
		return p.endSentence()
	case p.isComment(line, cells, len(p.words) == 0 && !p.faulty, &p.tags):
		var types []string
		types, err = unmarkedIn(line)
		p.unmarked = append(p.unmarked, types...)
	case err != nil:
	case p.running && len(cells) <= p.width:
		return p.emitText(cellAt(cells, p.word), place)
	default:
		var starts bool
		if starts, err = p.startsSentence(cells); starts {
			if err := p.endSentence(); err != nil {
				return err
			}
		}
		if err == nil {
			err = p.addRow(line, cells)
		}
	}
	if err != nil {
		p.faulty = true
		return p.fault(place, err)
	}
	return nil
}

// isEmptyRow takes a lone ZWNJ for a word only where words stand alone.
func (l *layout) isEmptyRow(cells []string) bool {
	return len(cells) == 0 || len(cells) == 1 && isBlank(cells[0]) && (l.tag >= 0 || strings.TrimSpace(cells[0]) == "")
}

// startsSentence reports whether the row's numbers say that it starts a sentence.
func (p *columnParser) startsSentence(cells []string) (starts bool, err error) {
	if name := cellAt(cells, p.sentence); p.sentenceNumbered {
		n, ok := numeral(name)
		if !ok {
			return false, fmt.Errorf("the row has %s for its sentence's number; put the number in column %d", quote(name), p.sentence+1)
		}
		starts, p.lastSentence = n != p.lastSentence, n
	} else if name != "" {
		starts, p.lastName = name != p.lastName, name
	}
	if p.position >= 0 {
		if n, ok := numeral(cellAt(cells, p.position)); ok {
			starts, p.lastPosition = starts || n <= p.lastPosition, n
		}
	}
	return starts, nil
}

func (p *columnParser) addRow(line string, cells []string) error {
	if len(cells) != p.width && !p.table {
		cells = p.refit(line, cells)
	}
	if len(cells) > p.width && (!p.table || p.running || slices.ContainsFunc(cells[p.width:], p.tags.resembles)) {
		return fmt.Errorf("the line has %d columns where others have %d; give each word a line of its own, and quote a CSV cell that holds the separator", len(cells), p.width)
	}
	word := cellAt(cells, p.word)
	if err := checkWord(word); err != nil {
		return err
	}
	if len(p.words) == MaxSentenceWords {
		return errLongSentence
	}
	if p.tag >= 0 {
		if cellAt(cells, p.tag) == "" {
			return fmt.Errorf("%s has no tag; add one in column %d", quote(trimBlanks(line)), p.tag+1)
		}
		tag, err := p.readTag(cells[p.tag])
		if err != nil {
			return err
		}
		p.wordTags = append(p.wordTags, tag)
	}
	p.words = append(p.words, word)
	return nil
}

// readTag takes a number among named tags for a slip, such as 0 for O.
func (p *columnParser) readTag(cell string) (string, error) {
	tag, err := p.tags.read(cell)
	if err != nil && errors.Is(err, ErrNumberedTags) && len(p.opts.TagNames) == 0 && p.seen+len(p.words) > 0 {
		return "", errNotATag(cell)
	}
	return tag, err
}

// refit reads a two-column row that has only one meaning, though its word holds
// the separator, or spaces were typed for the TAB.
func (p *columnParser) refit(line string, cells []string) []string {
	if p.width != 2 || p.tag != 1 || len(cells) == 0 {
		return cells
	}
	pieces, between := cells, " \t"
	switch {
	case p.separator == '|' && len(cells) > 2:
		between = "|"
	case p.separator == '\t' && len(cells) == 1:
		pieces = strings.Fields(line)
	case p.separator != ' ':
		return cells
	}
	line = trimBlanks(line)
	at := strings.LastIndexAny(line, between)
	// A tag there means two lines run together, and a Latin code one more column.
	isColumn := func(cell string) bool { return p.tags.resembles(cell) || isCode(cell) && !isNumber(cell) }
	if at < 0 || len(pieces) < 2 || !p.tags.resembles(line[at+1:]) || slices.ContainsFunc(pieces[1:len(pieces)-1], isColumn) {
		return cells
	}
	return []string{trimBlanks(line[:at]), line[at+1:]}
}

func (p *columnParser) endSentence() (err error) {
	switch {
	case p.faulty:
		p.drop()
	case len(p.words) > 0:
		s := Sentence{Words: p.arena.clone(p.words), Unmarked: slices.Clip(p.unmarked)}
		if p.tag >= 0 {
			s.Tags = p.arena.clone(p.wordTags)
		}
		err = p.emit(s)
	}
	p.words, p.wordTags, p.unmarked, p.faulty = p.words[:0], p.wordTags[:0], nil, false
	return err
}
