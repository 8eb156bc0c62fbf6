package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// A builder makes sentences of the rows of a column file.
type builder interface {
	addRow(line string, cells []string) error
	// finish passes on the rows so far as a sentence, and reset forgets them.
	finish(unmarked []string) error
	reset()
}

// A rowParser finds the ends of sentences in a column file, passes over its
// comments, and gives the other rows to a builder.
type rowParser struct {
	*reader
	*layout
	text    *text
	builder builder

	open, faulty bool // the sentence has a row; it has a broken one
	unmarked     []string
	// The last row's values in the sentence and position columns.
	lastName                   string
	lastSentence, lastPosition int
}

func (r *reader) parseRows(t *text, l *layout, b builder) error {
	p := rowParser{reader: r, layout: l, text: t, builder: b, lastSentence: -1, lastPosition: -1}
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

func (p *rowParser) parseLine(line string) error {
	number := p.text.line()
	cells, err := p.splitRow(line, p.text)
	switch {
	case err == nil && p.isEmptyRow(cells):
		if p.sentenceNamed {
			return nil // that column knows better
		}
		return p.endSentence()
	case p.isBoundary(cells):
		return p.endSentence()
	case strings.HasPrefix(line, "#") && p.isComment(line, cells, !p.open, &p.tags):
		var types []string
		types, err = unmarkedIn(line)
		p.unmarked = append(p.unmarked, types...)
	case err != nil:
	case p.running && (len(cells) > p.width || len(cells) < p.width && !p.table):
		err = errWideRow(len(cells), p.width)
	case p.running:
		return p.emitText(cellAt(cells, p.word), p.text.place())
	default:
		var starts bool
		if starts, err = p.startsSentence(cells); starts {
			if err := p.endSentence(); err != nil {
				return err
			}
		}
		if p.open = true; err == nil {
			err = p.builder.addRow(line, cells)
		}
	}
	if err != nil {
		p.open, p.faulty = true, true
		return p.fault(ParseError{File: p.text.name, Line: number}, err)
	}
	return nil
}

// isEmptyRow takes a lone ZWNJ for a word only where words stand alone.
func (l *layout) isEmptyRow(cells []string) bool {
	return len(cells) == 0 || len(cells) == 1 && isBlank(cells[0]) && (l.tag >= 0 || strings.TrimSpace(cells[0]) == "")
}

// isBoundary knows markers, and the header of a file that was joined on.
func (l *layout) isBoundary(cells []string) bool {
	first := cellAt(cells, 0)
	return isDocumentStart(first) || l.word > 0 && isDocumentStart(cellAt(cells, l.word)) ||
		l.word < 0 && first == conllevalBoundary || l.table && slices.Equal(cells, l.header)
}

// startsSentence reports whether the row's numbers say that it starts a sentence.
func (p *rowParser) startsSentence(cells []string) (starts bool, err error) {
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

func (p *rowParser) endSentence() (err error) {
	if p.faulty {
		p.drop()
	} else if p.open {
		err = p.builder.finish(slices.Clip(p.unmarked))
	}
	p.builder.reset()
	p.open, p.faulty, p.unmarked = false, false, nil
	return err
}
