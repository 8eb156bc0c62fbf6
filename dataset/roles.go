package dataset

import (
	"fmt"
	"slices"
	"strconv"
)

// findColumns gives the columns their roles: by the options, else by the header,
// else by what the rows hold.
func (r *reader) findColumns(l *layout, rows [][]string) (err error) {
	l.word, l.tag = r.opts.WordColumn-1, r.opts.TagColumn-1
	l.sentence, l.position = columnNamed(l.header, sentenceNames), -1
	if l.word < 0 {
		l.word = columnNamed(l.header, wordNames)
	}
	if l.tag < 0 {
		if l.tag, err = r.findTagColumn(l, rows); err != nil {
			return err
		}
	}
	if l.tag < 0 && r.opts.WordColumn == 0 && (l.word < 0 || columnNamed(l.header, textNames) == l.word) {
		l.word, l.running = columnNamed(l.header, textNames), true
	}

	// Numbers and names of documents come before the word, if it is not in column 1.
	for i := 0; i < l.width && i != l.word && !l.running; i++ {
		if i == l.tag || i == l.sentence {
			continue
		}
		cells := column(rows, i)
		onlyChoice := l.word < 0 && (l.width == 2 || i >= l.tag-1 && l.tag > 0)
		switch {
		case !onlyChoice && mostlyRepeats(cells):
			if columnNamed(l.header, sentenceNames) < 0 {
				l.sentence = i
			}
		case !onlyChoice && counts(cells):
			l.position = i
		case l.word < 0:
			l.word = i
		}
	}
	if l.word < 0 || l.word == l.tag || max(l.word, l.tag) >= l.width {
		return fmt.Errorf("%w: the rows have %s; say which holds the words and which the tags", ErrColumns, plural(l.width, "column"))
	}
	if l.running || l.sentence == l.word {
		l.sentence = -1
	}
	return nil
}

// findTagColumn returns -1 for a pool without tags.
func (r *reader) findTagColumn(l *layout, rows [][]string) (int, error) {
	var tagged []int
	for i := range l.width {
		cells := column(rows, i)
		if i != l.word && 2*countFunc(cells, r.tags.resembles) > len(cells) {
			tagged = append(tagged, i)
		}
	}
	if named := columnNamed(l.header, tagNames); named >= 0 && (len(tagged) == 0 || slices.Contains(tagged, named)) {
		return named, nil
	}
	if len(tagged) > 1 && tagged[0] == 0 {
		tagged = tagged[1:] // words that look like tags
	}
	// Columns of "_" are fillers, unless there is nothing else.
	if filled := slices.DeleteFunc(slices.Clone(tagged), func(i int) bool { return !hasLabel(column(rows, i)) }); len(filled) > 0 {
		tagged = filled
	}
	switch n := len(tagged); {
	case n > 1 && shareType(column(rows, tagged[n-2]), column(rows, tagged[n-1])):
		return 0, fmt.Errorf("%w: columns %d and %d both hold tags of the same types; say which is the tag column", ErrColumns, tagged[n-2]+1, tagged[n-1]+1)
	case n > 0:
		return tagged[n-1], nil
	case l.table && (r.opts.Pool || len(rows) == 0), r.opts.Pool && l.word >= 0:
		return -1, nil
	case l.table:
		return 0, fmt.Errorf("%w: no column holds tags; add one named tag, or read the file as a pool", ErrNoLabels)
	}
	return l.width - 1, nil // so that the rows say what is wrong with them
}

// shareType tells gold and predicted tags from CoNLL-2003's chunks and entities.
func shareType(a, b []string) bool {
	var types typeList
	for _, span := range Spans(a) {
		types.add(span.Type)
	}
	return slices.Equal(a, b) && hasLabel(a) || slices.ContainsFunc(Spans(b), func(span Span) bool {
		_, shared := types.find(span.Type)
		return shared
	})
}

// mostlyRepeats reports whether cells name sentences or documents. Some tables
// give the name only in its first row.
func mostlyRepeats(cells []string) bool {
	repeats := 0
	for i := 1; i < len(cells); i++ {
		if cells[i] == cells[i-1] || cells[i] == "" {
			repeats++
		}
	}
	if countFunc(cells, isNumber) == len(cells) {
		return repeats > 0 && (!counts(cells) || 2*repeats >= len(cells)-1)
	}
	return repeats > 1 && 2*repeats > len(cells)
}

// counts reports whether cells number the words: each is more than the last,
// or starts again.
func counts(cells []string) bool {
	previous := 0
	for i, cell := range cells {
		n, err := strconv.Atoi(cell)
		if err != nil || i > 0 && n > 1 && n <= previous {
			return false
		}
		previous = n
	}
	return len(cells) > 1
}

func countFunc(cells []string, match func(string) bool) int {
	count := 0
	for _, cell := range cells {
		if match(cell) {
			count++
		}
	}
	return count
}
