package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A layout says where a column file keeps what. It is settled from the file's
// first rows, and then every row must fit it.
type layout struct {
	splitter
	header    []string
	width     int // cells in a row
	word, tag int // columns from 0; a pool has the tag -1, and predictions the word -1
	// running says that the word column holds running text.
	running bool
	// A new value in the sentence column starts a sentence, and so does a value
	// in the position column that does not rise. Either may be -1.
	sentence, position int
	// sentenceNamed says that the header names the sentence column, and
	// sentenceNumbered that it has a number in each row.
	sentenceNamed, sentenceNumbered bool
}

const sampleRows = 100

// findSplitter passes over any title and header, and settles the separator. It
// returns the first lines after them, and whether those are surely columns.
func (r *reader) findSplitter(t *text, isHeader headerTest) (l *layout, lines []string, sure bool) {
	lines = t.peek(sampleRows, isSample)
	spreadsheet := slices.Contains([]string{".tsv", ".csv"}, strings.ToLower(path.Ext(t.name)))
	if l, headerLine := r.findHeader(lines, spreadsheet, isHeader); l != nil {
		for range headerLine + 1 {
			t.next()
		}
		return l, lines[headerLine+1:], true
	}
	separator, tagged := r.findSeparator(samplesOf(lines))
	return &layout{separator: separator}, lines, tagged
}

// findLayout returns nil for raw text.
func (r *reader) findLayout(t *text) (*layout, error) {
	l, lines, sure := r.findSplitter(t, isCorpusHeader)
	if t.err != nil {
		return nil, t.err
	}
	sample := samplesOf(lines)
	if !sure && r.opts.TagColumn == 0 && r.opts.WordColumn == 0 && !l.looksTabular(sample) {
		return r.untaggedLayout(t, sample)
	}
	rows := l.rows(sample)
	err := r.findColumns(l, rows, slices.ContainsFunc(lines, isBlank))
	if err == nil && !l.sentenceNamed && isDoubleSpaced(lines, column(rows, l.tag)) {
		err = errors.New("a blank line follows every word, also inside entities; keep only those between sentences")
	}
	if err != nil {
		return nil, &ParseError{File: t.name, Line: cmp.Or(t.line(), firstSample(lines)), Err: err}
	}
	return l, nil
}

// isDoubleSpaced knows a file whose line endings an editor has doubled. Read as
// it stands, each word would be a sentence and an entity of its own.
func isDoubleSpaced(lines, tags []string) bool {
	for i := 1; i < len(lines); i++ {
		if !isBlank(lines[i]) && !isBlank(lines[i-1]) {
			return false
		}
	}
	return slices.ContainsFunc(Spans(tags), func(span Span) bool {
		prefix, _, _ := SplitTag(tags[span.Start])
		return prefix == 'B' && span.End-span.Start > 1
	})
}

// isSample leaves out what may be a comment.
func isSample(line string) bool {
	return !isBlank(line) && line[0] != '#' && !strings.HasPrefix(line, documentStart)
}

func firstSample(lines []string) int { return max(slices.IndexFunc(lines, isSample), 0) + 1 }

func samplesOf(lines []string) []string {
	sample := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !isSample(line) })
	if len(sample) == 0 { // hashtags alone
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return isBlank(line) || strings.HasPrefix(line, "# ") && !strings.Contains(line, "\t")
		})
	}
	return sample
}

// findSeparator returns the separator that gives the most rows a tag, or else
// the most rows a second cell, and whether many rows have a tag.
func (r *reader) findSeparator(sample []string) (best byte, tagged bool) {
	bestTagged, bestParted := 0, -1
	for _, separator := range []byte(separators) {
		s := splitter{separator: separator}
		withTag, parted := 0, 0
		for _, line := range sample {
			if cells, _ := s.split(line); len(cells) > 1 {
				parted++
				if separator == ' ' && len(cells) > 3 {
					cells = cells[len(cells)-1:] // running text may mention an O
				}
				if slices.ContainsFunc(cells, r.tags.resembles) {
					withTag++
				}
			}
		}
		// Spaces part whatever TABs do, so they have to be clearly better.
		if separator == ' ' && best == '\t' && 2*bestTagged >= withTag && 2*bestParted >= parted {
			break
		}
		if withTag > bestTagged || withTag == bestTagged && parted > bestParted {
			best, bestTagged, bestParted = separator, withTag, parted
		}
		if bestTagged == len(sample) {
			break
		}
	}
	return best, bestTagged > 0 && 3*bestTagged >= len(sample)
}

// looksTabular reports whether rows without known tags are columns all the same:
// most end in a short ASCII cell, such as a number or a bare type, or have a TAB.
func (l *layout) looksTabular(sample []string) bool {
	const mostCells = 4
	rows := 0
	for _, line := range sample {
		cells, _ := l.split(line)
		if isIndented := len(cells) == 2 && cells[0] == ""; len(cells) < 2 || isIndented {
			continue
		}
		if len(cells) <= mostCells && isCode(cells[len(cells)-1]) || l.separator == '\t' {
			rows++
		}
	}
	return 2*rows > len(sample)
}

// isCode reports whether a cell looks like "NNP" or "5" rather than a word.
func isCode(cell string) bool {
	return isASCII(cell) && cell == strings.ToUpper(cell) && strings.ContainsFunc(cell, isLetterOrDigit)
}

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// untaggedLayout tells a word on each line from running text. A few words may
// hold a space, as in PEYMA.
func (r *reader) untaggedLayout(t *text, sample []string) (*layout, error) {
	if len(sample) > 0 && !r.opts.Pool {
		return nil, &ParseError{File: t.name, Line: firstSample(t.ahead), Err: fmt.Errorf(
			"%w: %s has no tag, nor do most lines; put a word and its tag on each line, or read the file as a pool",
			ErrNoLabels, quote(sample[0]))}
	}
	single := 0
	for _, line := range sample {
		switch words := len(strings.Fields(line)); {
		case words == 1:
			single++
		case words > 4:
			return nil, nil
		}
	}
	if 3*single < 2*len(sample) {
		return nil, nil
	}
	l := &layout{separator: '\t', width: 1, tag: -1, sentence: -1, position: -1}
	if !r.opts.Pool {
		l.width, l.tag = 2, 1
	}
	return l, nil
}

// rows returns the sample's rows of the commonest width, and sets l.width.
func (l *layout) rows(sample []string) [][]string {
	byWidth := map[int][][]string{}
	var all [][]string
	for _, line := range sample {
		cells, _ := l.split(line)
		if width := len(cells); width > 1 || width == 1 && l.table {
			all = append(all, slices.Clone(cells))
			byWidth[width] = append(byWidth[width], all[len(all)-1])
			if lead := len(byWidth[width]) - len(byWidth[l.width]); lead > 0 || lead == 0 && width < l.width {
				l.width = width
			}
		}
	}
	if l.table {
		l.width = len(l.header)
		return all
	}
	l.width = max(l.width, 2)
	return byWidth[l.width]
}

// column returns the cells of rows at i, and "" for a row that is too short.
func column(rows [][]string, i int) []string {
	cells := make([]string, len(rows))
	for n, row := range rows {
		cells[n] = cellAt(row, i)
	}
	return cells
}

func cellAt(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i]
}
