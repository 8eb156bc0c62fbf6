package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A sentenceBuilder gathers the words and tags of a column file's rows.
type sentenceBuilder struct {
	*reader
	*layout
	words, wordTags []string
}

func (r *reader) parseColumns(t *text) error {
	l, err := r.findLayout(t)
	if err != nil {
		return err
	}
	if l == nil {
		return r.parseRawText(t)
	}
	return r.parseRows(t, l, &sentenceBuilder{reader: r, layout: l})
}

func (b *sentenceBuilder) addRow(line string, cells []string) error {
	if len(cells) != b.width && !b.table {
		cells = b.refit(line, cells)
	}
	if len(cells) > b.width && (!b.table || slices.ContainsFunc(cells[b.width:], b.tags.resembles)) {
		return errWideRow(len(cells), b.width)
	}
	word := cellAt(cells, b.word)
	if err := checkWord(word); err != nil {
		return err
	}
	if len(b.words) == MaxSentenceWords {
		return errLongSentence
	}
	if b.tag >= 0 {
		if cellAt(cells, b.tag) == "" {
			return fmt.Errorf("%s has no tag; add one in column %d", quote(trimBlanks(line)), b.tag+1)
		}
		tag, err := b.readTag(cells[b.tag])
		if err != nil {
			return err
		}
		b.wordTags = append(b.wordTags, tag)
	}
	b.words = append(b.words, word)
	return nil
}

func errWideRow(cells, width int) error {
	return fmt.Errorf("the line has %d columns where others have %d; give each word a line of its own, and quote a CSV cell that holds the separator", cells, width)
}

// readTag takes a number among named tags for a slip, such as 0 for O.
func (b *sentenceBuilder) readTag(cell string) (string, error) {
	tag, err := b.tags.read(cell)
	if err != nil && errors.Is(err, ErrNumberedTags) && len(b.opts.TagNames) == 0 && b.seen+len(b.words) > 0 {
		return "", errNotATag(cell)
	}
	return tag, err
}

// refit reads a two-column row that has only one meaning, though its word holds
// the separator, or spaces were typed for the TAB.
func (b *sentenceBuilder) refit(line string, cells []string) []string {
	if b.width != 2 || b.tag != 1 || len(cells) == 0 {
		return cells
	}
	pieces, between := cells, " \t"
	switch {
	case b.separator == '|' && len(cells) > 2:
		between = "|"
	case b.separator == '\t' && len(cells) == 1:
		pieces = strings.Fields(line)
	case b.separator != ' ':
		return cells
	}
	line = trimBlanks(line)
	at := strings.LastIndexAny(line, between)
	// A tag there means two lines run together, and a Latin code one more column.
	isColumn := func(cell string) bool {
		return b.tags.resembles(cell) || isGluedToOutside(cell) || isCode(cell) && !isNumber(cell)
	}
	if at < 0 || len(pieces) < 2 || !b.tags.resembles(line[at+1:]) || slices.ContainsFunc(pieces[1:len(pieces)-1], isColumn) {
		return cells
	}
	return []string{trimBlanks(line[:at]), line[at+1:]}
}

// isGluedToOutside knows the tag O with the next line's word on it, unless that word is Latin.
func isGluedToOutside(cell string) bool {
	rest, glued := strings.CutPrefix(cell, Outside)
	next, _ := utf8.DecodeRuneInString(rest)
	return glued && !unicode.Is(unicode.Latin, next)
}

func (b *sentenceBuilder) finish(unmarked []string) error {
	if len(b.words) > unlikelySentence {
		b.summary.Long++
	}
	s := Sentence{Words: b.arena.clone(b.words), Unmarked: unmarked}
	if b.tag >= 0 {
		s.Tags = b.arena.clone(b.wordTags)
	}
	return b.emit(s)
}

func (b *sentenceBuilder) reset() { b.words, b.wordTags = b.words[:0], b.wordTags[:0] }
