package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	documentStart = "-DOCSTART-"
	// unmarkedComment carries Sentence.Unmarked in a column file.
	unmarkedComment = "# unmarked_types = "
)

// A columnParser gathers the rows of a column file into sentences.
type columnParser struct {
	*reader
	*layout
	text *text

	words, wordTags, unmarked []string
	faulty                    bool
	sentenceName              string
	lastPosition              int
}

func (r *reader) parseColumns(t *text) error {
	l, err := r.findLayout(t)
	if err != nil {
		return err
	}
	if l == nil {
		return r.parseRawText(t)
	}
	p := columnParser{reader: r, layout: l, text: t, lastPosition: -1}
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
	if err == nil && (len(cells) == 0 || len(cells) == 1 && isBlank(cells[0]) && (p.tag >= 0 || strings.TrimSpace(cells[0]) == "")) {
		if p.sentence >= 0 && p.table && columnNamed(p.header, sentenceNames) >= 0 {
			return nil // the sentence column knows better
		}
		return p.endSentence()
	}
	if isDocumentStart(cellAt(cells, 0)) || isDocumentStart(cellAt(cells, p.word)) || p.table && slices.Equal(cells, p.header) {
		return p.endSentence()
	}
	if strings.HasPrefix(line, "#") && isComment(line, cells, p.width, len(p.words) == 0 && !p.faulty, &p.tags) {
		return p.readComment(line)
	}
	if err == nil {
		if err := p.endSentenceBefore(cells); err != nil {
			return err
		}
		if p.running {
			return p.emitText(cellAt(cells, p.word), place)
		}
		err = p.addRow(line, cells)
	}
	if err != nil {
		p.faulty = true
		return p.fault(place, err)
	}
	return nil
}

func isDocumentStart(cell string) bool {
	rest, ok := strings.CutPrefix(cell, documentStart)
	return ok && (rest == "" || rest[0] == ' ')
}

// isComment tells a comment from the row of a hashtag or of the word "#", which
// must not vanish because its tag is missing or wrong.
func isComment(line string, cells []string, width int, betweenSentences bool, tags *tagReader) bool {
	last := cellAt(cells, len(cells)-1)
	if strings.HasPrefix(line, unmarkedComment) {
		return true
	}
	if width > 1 && len(cells) == width {
		_, _, tagShaped := SplitTag(last + "x")
		if tagShaped || tags.resembles(last) && !strings.Contains(line, " = ") || len(tags.numbered) > 0 && isNumber(last) || !betweenSentences {
			return false
		}
	}
	if width > 1 && tags.resembles(last) && !strings.HasPrefix(line, "# ") {
		return false
	}
	line = trimBlanks(line)
	if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "##") && width > 1 {
		return true
	}
	// Such as "#id=7" or "#begin document".
	return betweenSentences && isASCII(line) && strings.ContainsAny(line, " =") && !strings.Contains(line, "\t")
}

func (p *columnParser) readComment(line string) error {
	list, ok := strings.CutPrefix(line, unmarkedComment)
	if !ok {
		return nil
	}
	for name := range strings.SplitSeq(list, ",") {
		name = trimInvisible(name)
		if err := checkType(name); err != nil {
			p.faulty = true
			return p.fault(p.text.place(), err)
		}
		p.unmarked = append(p.unmarked, name)
	}
	return nil
}

// endSentenceBefore ends the sentence if the row's numbers say that it is over.
func (p *columnParser) endSentenceBefore(cells []string) error {
	over := false
	if name := cellAt(cells, p.sentence); name != "" && name != p.sentenceName {
		over, p.sentenceName = true, name
	}
	if p.position >= 0 {
		if n, err := strconv.Atoi(cellAt(cells, p.position)); err == nil {
			over, p.lastPosition = over || n <= p.lastPosition, n
		}
	}
	if over {
		return p.endSentence()
	}
	return nil
}

func (p *columnParser) addRow(line string, cells []string) error {
	if len(cells) != p.width && !p.table {
		cells = p.refit(line, cells)
	}
	if len(cells) > p.width && (!p.table || slices.ContainsFunc(cells[p.width:], p.tags.resembles)) {
		return fmt.Errorf("the line has %d columns where others have %d; put one word and its tag on each line", len(cells), p.width)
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
