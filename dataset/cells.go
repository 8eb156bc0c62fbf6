package dataset

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"
)

// separators is in order of preference: "a, O" has a comma between its cells,
// though a space would part it too.
const separators = "\t|,; "

// A splitter cuts lines into cells, without their padding and without empty
// cells at the end.
type splitter struct {
	separator byte
	// table says that the file has a header, so that an empty cell keeps its
	// place. Elsewhere TABs may be repeated to line tags up.
	table  bool
	cells  []string
	buffer *bufio.Reader
}

var (
	errOpenQuote  = errors.New(`a quoted cell is not closed; write the word " as """"`)
	errStrayQuote = errors.New(`a cell has a stray quotation mark; put the cell in quotes and double the mark, as in """"`)
)

// split returns cells that last until its next call.
func (s *splitter) split(line string) (cells []string, err error) {
	switch s.cells = s.cells[:0]; {
	case s.separator == ' ':
		for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || r == '\t' }) {
			s.cells = append(s.cells, trimBlanks(cell))
		}
	case s.isQuoted(line):
		err = s.splitQuoted(line)
	default:
		s.splitPlain(line)
	}
	for len(s.cells) > 0 && s.cells[len(s.cells)-1] == "" {
		s.cells = s.cells[:len(s.cells)-1]
	}
	return s.cells, err
}

func (s *splitter) splitPlain(line string) {
	// Pipe files have no quoting, so a line may start with the word "|".
	from := 0
	if s.separator == '|' && strings.HasPrefix(line, "||") {
		from = 1
	}
	for more := true; more; from = 0 {
		cell := line
		at := strings.IndexByte(line[from:], s.separator)
		if more = at >= 0; more {
			cell, line = line[:from+at], line[from+at+1:]
		}
		if cell = trimBlanks(cell); cell != "" || s.separator != '\t' || s.table || len(s.cells) == 0 {
			s.cells = append(s.cells, cell)
		}
	}
}

// isQuoted reports whether the line needs CSV's rules. In most TAB-separated
// corpora a quotation mark is just a word, or part of one.
func (s *splitter) isQuoted(line string) bool {
	if s.separator == '|' || strings.IndexByte(line, '"') < 0 {
		return false
	}
	if s.separator != '\t' {
		return true
	}
	quotesTag := strings.Contains(line, "\t\"") && strings.HasPrefix(line, `"`) && strings.HasSuffix(line, `"`)
	if !s.table && !quotesTag && !hasSpreadsheetQuotes(line) {
		return false
	}
	err := s.splitQuoted(line)
	s.cells = s.cells[:0]
	return err == nil
}

// Spreadsheets quote a cell that has a comma or a quotation mark, even between TABs.
var hasSpreadsheetQuotes = regexp.MustCompile(`(^|\t)"[^"\t]*(,|"")([^"\t]|"")*"(\t|$)`).MatchString

func (s *splitter) splitQuoted(line string) error {
	if s.buffer == nil {
		s.buffer = bufio.NewReader(nil)
	}
	s.buffer.Reset(strings.NewReader(strings.Trim(line, " \ufeff")))
	parser := csv.NewReader(s.buffer)
	parser.Comma, parser.TrimLeadingSpace = rune(s.separator), s.separator != '\t'
	record, err := parser.Read()
	if errors.Is(err, csv.ErrQuote) && strings.Count(line, `"`)%2 == 1 {
		return errOpenQuote
	} else if err != nil {
		return errStrayQuote
	}
	for _, cell := range record {
		s.cells = append(s.cells, trimBlanks(cell))
	}
	return nil
}

// splitRow is split for a line of t. In a table a quoted cell, such as a note,
// may run on over the next lines.
func (s *splitter) splitRow(line string, t *text) ([]string, error) {
	cells, err := s.split(line)
	if err == nil || !s.table || !errors.Is(err, errOpenQuote) {
		return cells, err
	}
	var row strings.Builder
	row.WriteString(line)
	for line, ok := t.next(); ok; line, ok = t.next() {
		if row.WriteString("\n" + line); row.Len() > MaxLineBytes {
			return nil, errLongLine
		}
		if strings.Count(line, `"`)%2 == 1 {
			return s.split(row.String())
		}
	}
	return nil, errOpenQuote
}
