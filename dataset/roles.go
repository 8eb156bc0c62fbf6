package dataset

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// findColumns gives the columns their roles: by the options, else by the header,
// else by what the rows hold.
func (r *reader) findColumns(l *layout, rows [][]string, hasBlankLines bool) error {
	l.word, l.tag, l.position = r.opts.WordColumn-1, r.opts.TagColumn-1, -1
	l.sentence = columnNamed(l.header, sentenceNames)
	if l.word < 0 {
		l.word = columnNamed(l.header, wordNames)
	}
	text, err := r.findTextColumn(l, rows)
	if err == nil && text < 0 && l.tag < 0 {
		l.tag, err = r.findTagColumn(l, rows)
	}
	if err != nil {
		return err
	}
	if named := columnNamed(l.header, textNames); text < 0 && l.tag < 0 && r.opts.WordColumn == 0 && (l.word < 0 || l.word == named) {
		text = named
	}
	if text >= 0 {
		l.word, l.sentence, l.running = text, -1, true
		return nil
	}
	if l.word < 0 {
		l.word = l.findWordColumn(rows)
	}
	if l.word < 0 || l.word == l.tag || max(l.word, l.tag) >= l.width {
		return fmt.Errorf("%w: the rows have %s; say which holds the words and which the tags", ErrColumns, plural(l.width, "column"))
	}
	if l.findBoundaryColumns(rows); !hasBlankLines {
		l.findLateSentenceColumn(rows)
	}
	return nil
}

// findTagColumn returns -1 for a pool without tags.
func (r *reader) findTagColumn(l *layout, rows [][]string) (int, error) {
	var tagged []int
	for i := range l.width {
		if i != l.word && most(column(rows, i), r.tags.resembles) {
			tagged = append(tagged, i)
		}
	}
	named := columnNamed(l.header, tagNames)
	if r.opts.Pool && strings.Join(column(rows, named), "") == "" {
		named = -1 // still to be filled in
	}
	if named >= 0 && (len(tagged) == 0 || slices.Contains(tagged, named)) {
		return named, nil
	}
	if len(tagged) > 1 && tagged[0] == 0 {
		tagged = tagged[1:] // words that look like tags
	}
	// Columns of "_" are fillers, unless there is nothing else.
	filled := slices.DeleteFunc(slices.Clone(tagged), func(i int) bool { return !hasLabel(column(rows, i)) })
	if len(filled) > 0 {
		tagged = filled
	}
	switch n := len(tagged); {
	case n > 1 && len(filled) == 0 && !r.opts.Pool:
		return 0, fmt.Errorf("%w: no column holds tags; give them one of their own, or read the file as a pool", ErrNoLabels)
	case len(filled) > 1 && !holdsChunks(column(rows, tagged[n-2])):
		return 0, fmt.Errorf("%w: columns %d and %d both hold tags; say which is the tag column", ErrColumns, tagged[n-2]+1, tagged[n-1]+1)
	case n > 0:
		return tagged[n-1], nil
	case r.opts.Pool && (l.table || l.word >= 0):
		return -1, nil
	case l.table:
		return 0, fmt.Errorf("%w: no column holds tags; add one named tag, or read the file as a pool", ErrNoLabels)
	}
	return l.width - 1, nil // so that the rows say what is wrong with them
}

// holdsChunks knows the column of phrases that CoNLL-2003 has before that of entities.
func holdsChunks(tags []string) bool {
	return slices.ContainsFunc(Spans(tags), func(span Span) bool { return slices.Contains([]string{"NP", "VP", "PP"}, span.Type) })
}

// findTextColumn returns the column of running text in a pool without tags, or -1.
func (r *reader) findTextColumn(l *layout, rows [][]string) (int, error) {
	if !r.opts.Pool || l.tag >= 0 {
		return -1, nil
	}
	chosen, running := l.word, []int{}
	if chosen < 0 {
		chosen = columnNamed(l.header, textNames)
	}
	for i := range l.width {
		cells := column(rows, i)
		if most(cells, r.tags.resembles) {
			return -1, nil
		}
		if (chosen < 0 || i == chosen) && most(cells, func(cell string) bool { return len(strings.Fields(cell)) > 2 }) {
			running = append(running, i)
		}
	}
	switch len(running) {
	case 0:
		return -1, nil
	case 1:
		return running[0], nil
	}
	return -1, fmt.Errorf("%w: columns %d and %d both hold running text; say which is the word column", ErrColumns, running[0]+1, running[1]+1)
}

// findWordColumn passes over numbers and names of documents to the first column
// of words. If none looks like one, it takes the first that is free.
func (l *layout) findWordColumn(rows [][]string) int {
	isWord := func(cell string) bool {
		return strings.ContainsFunc(cell, unicode.IsLetter) && !strings.ContainsAny(cell, "0123456789") && !isCode(cell)
	}
	first := -1
	for i := range l.width {
		if i == l.tag || i == l.sentence {
			continue
		}
		if cells := column(rows, i); 4*countFunc(cells, isWord) > len(cells) && !mostlyRepeats(cells) {
			// What follows the tag is a note, unless the tag comes first.
			if i < l.tag || first < 0 {
				return i
			}
		}
		if first < 0 {
			first = i
		}
	}
	return first
}

// findBoundaryColumns looks before the word for what numbers sentences or words.
func (l *layout) findBoundaryColumns(rows [][]string) {
	if l.sentence == l.word || l.sentence == l.tag {
		l.sentence = -1
	}
	l.sentenceNamed = l.sentence >= 0
	for i := 0; i < l.word && !l.sentenceNamed; i++ {
		switch cells := column(rows, i); {
		case i == l.tag:
		case mostlyRepeats(cells):
			l.sentence = i
		case numbersWords(cells):
			l.position = i
		}
	}
	l.sentenceNumbered = most(column(rows, l.sentence), isNumeral)
}

// findLateSentenceColumn looks after the word. Numbers there may mean anything,
// so they serve only where nothing else ends sentences.
func (l *layout) findLateSentenceColumn(rows [][]string) {
	for i := l.word + 1; i < l.width && l.sentence < 0 && l.position < 0; i++ {
		if i != l.tag && numbersSentences(column(rows, i)) {
			l.sentence, l.sentenceNumbered = i, true
		}
	}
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
	if most(cells, isNumeral) && !numbersWords(cells) {
		return repeats > 0
	}
	return repeats > 0 && 2*repeats >= len(cells)-1
}

// numbersSentences reports whether cells are numbers that rise now and then, and never fall.
func numbersSentences(cells []string) bool {
	numbers := make([]int, len(cells))
	for i, cell := range cells {
		numbers[i], _ = numeral(cell)
	}
	return countFunc(cells, isNumeral) == len(cells) && slices.IsSorted(numbers) && mostlyRepeats(cells) && numbers[0] < numbers[len(numbers)-1]
}

// numbersWords reports whether each number in cells is more than the last, or
// starts again.
func numbersWords(cells []string) bool {
	previous := -1
	for _, cell := range cells {
		if n, ok := numeral(cell); ok {
			if n > 1 && n <= previous {
				return false
			}
			previous = n
		}
	}
	return most(cells, isNumeral)
}

// numeral reads a whole number as spreadsheets show it, also in Persian digits.
func numeral(cell string) (n int, ok bool) {
	const mostDigits = 9
	digits := 0
	for _, r := range strings.TrimSuffix(cell, ".0") {
		switch zero := r &^ 0xf; {
		case digits == mostDigits || r-zero > 9:
			return 0, false
		case zero == '0', zero == '۰', zero == '٠', zero == '０':
			n, digits = 10*n+int(r-zero), digits+1
		default:
			return 0, false
		}
	}
	return n, digits > 0
}

func isNumeral(cell string) bool {
	_, ok := numeral(cell)
	return ok
}

func most(cells []string, match func(string) bool) bool {
	return 2*countFunc(cells, match) > len(cells)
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
