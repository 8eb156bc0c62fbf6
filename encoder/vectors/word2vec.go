package vectors

// The formats of word2vec. The first line has the numbers of words and of
// dimensions. Then each word has a space and its values, as text to the end of
// the line or as float32. GloVe's text has no first line.

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"persner/internal/textfile"
)

var headerLine = regexp.MustCompile(`^[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(\n|$)`)

type header struct{ words, dim int }

func parseHeader(text []byte) (h header, size int, found bool) {
	match := headerLine.FindSubmatch(text)
	if match == nil {
		return header{}, 0, false
	}
	h.words, _ = strconv.Atoi(string(match[1]))
	h.dim, _ = strconv.Atoi(string(match[2]))
	return h, len(match[0]), true
}

func (h header) validate() error {
	if h.words < 1 || h.words > math.MaxInt32 || h.dim < 1 || h.dim > MaxDim {
		return fmt.Errorf("it declares %d words of %d dimensions, want at least one word and 1 to %d dimensions", h.words, h.dim, MaxDim)
	}
	return nil
}

// isBinary tells the two forms apart by the first word's values, which in text are digits and the like.
func isBinary(head []byte) bool {
	h, size, found := parseHeader(head)
	if !found {
		return false
	}
	body := bytes.TrimLeft(head[size:], "\r\n")
	line, _, _ := bytes.Cut(body, []byte("\n"))
	if h.validate() != nil {
		return false
	}
	if _, err := parseRow(make([]float32, h.dim), string(line)); err == nil {
		return false
	}
	// Text with a fault in its first row is still text.
	_, values, _ := bytes.Cut(body, []byte(" "))
	values = values[:min(len(values), max(4*h.dim, 256))]
	return !textfile.IsText(string(bytes.TrimRightFunc(values, func(r rune) bool { return r > '~' })))
}

func (r *reader) readBinary() (*Vectors, error) {
	line, err := r.in.ReadSlice('\n')
	if err != nil {
		return nil, err
	}
	h, _, _ := parseHeader(line)
	keep := min(h.words, r.MaxWords)
	var words []string
	var values []float32
	for len(words) < keep {
		word, err := r.readWord(' ')
		if err == nil {
			values = extend(values, h.dim, keep*h.dim)
			err = cmp.Or(r.readRow(values[len(values)-h.dim:]), r.tick(len(words), keep))
		}
		if err != nil {
			return nil, fmt.Errorf("word %d: %w", len(words)+1, err)
		}
		words = append(words, strings.TrimLeft(word, "\n"))
	}
	if keep == h.words {
		// Reading to the end also checks a compressed file's checksum.
		if rest, err := io.ReadAll(io.LimitReader(r.in, 16)); err != nil {
			return nil, err
		} else if len(bytes.TrimSpace(rest)) > 0 {
			return nil, malformed("it goes on after the %d words that it declares", h.words)
		}
	}
	return mended(words, h.dim, values)
}

// mended tells a few damaged words from a file in another encoding.
func mended(words []string, dim int, values []float32) (*Vectors, error) {
	damaged := 0
	for i, word := range words {
		if words[i] = mend(word); words[i] != word {
			damaged++
		}
	}
	if damaged > 1+len(words)/100 {
		return nil, malformed("%d of its words are %w", damaged, textfile.ErrNotText)
	}
	return assemble(words, dim, values, nil, ngrams{}), nil
}

func (r *reader) readText() (*Vectors, error) {
	encoding, err := textfile.Encoding(r.Encoding)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(textfile.Decode(r.in, encoding))
	lines.Buffer(make([]byte, 64<<10), bufferSize)
	var t textTable
	number := 0
	for len(t.words) < r.MaxWords && lines.Scan() && lines.Err() == nil {
		number++
		if err := t.add(lines.Text(), r.MaxWords); err != nil {
			return nil, malformed("line %d: %w", number, err)
		}
		if err := r.tick(len(t.words), min(t.declared.words, r.MaxWords)); err != nil {
			return nil, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, malformed("line %d has more than %d KiB", number+1, bufferSize>>10)
	case err != nil:
		return nil, err
	case len(t.words) < min(t.declared.words, r.MaxWords):
		return nil, malformed("it has %d of the %d words that its first line declares; get it again, or delete that line", len(t.words), t.declared.words)
	case len(t.words) == 0:
		return nil, malformed("it is empty")
	}
	return mended(t.words, t.dim, t.values)
}

// A textTable gathers the lines of a text file.
type textTable struct {
	declared header
	dim      int
	words    []string
	values   []float32
}

func (t *textTable) add(line string, keep int) error {
	if strings.Trim(line, " \t\r\x1a") == "" {
		return nil
	}
	if t.dim == 0 {
		if isHeader, err := t.begin(line); isHeader || err != nil {
			return err
		}
	}
	if len(t.words) > 0 && len(t.words) == t.declared.words {
		return fmt.Errorf("the first line declares only %d words; correct it, or delete it", t.declared.words)
	}
	t.values = extend(t.values, t.dim, min(t.declared.words, keep)*t.dim)
	word, err := parseRow(t.values[len(t.values)-t.dim:], line)
	t.words = append(t.words, strings.Clone(word))
	return err
}

// begin takes the dimension from a header, or else from the first row.
func (t *textTable) begin(line string) (isHeader bool, err error) {
	if t.declared, _, isHeader = parseHeader([]byte(line)); isHeader {
		t.dim = t.declared.dim
		return true, t.declared.validate()
	}
	if strings.Contains(line, "\x00") {
		return false, textfile.ErrNotText
	}
	fields := strings.FieldsFunc(line, isSeparator)[1:]
	t.dim = len(fields) - max(0, slices.IndexFunc(fields, isNumber))
	if t.dim < 1 || t.dim > MaxDim {
		return false, fmt.Errorf("want a word and 1 to %d numbers, parted by spaces", MaxDim)
	}
	return false, nil
}

func isSeparator(r rune) bool { return r == ' ' || r == '\t' || r == '\r' }

func isNumber(field string) bool {
	_, err := strconv.ParseFloat(field, 32)
	return err == nil
}

// parseRow reads the values from the end of the line, since a word may hold spaces.
func parseRow(row []float32, line string) (word string, err error) {
	end := len(line)
	for i := len(row) - 1; i >= 0; i-- {
		for end > 0 && isSeparator(rune(line[end-1])) {
			end--
		}
		start := end
		for start > 0 && !isSeparator(rune(line[start-1])) {
			start--
		}
		if start == 0 {
			return "", fmt.Errorf("want a word and %d numbers, found %d", len(row), len(row)-1-i)
		}
		value, err := strconv.ParseFloat(line[start:end], 32)
		if err != nil || value-value != 0 {
			return "", fmt.Errorf("want a word and %d numbers, but %.40q is no finite number", len(row), line[start:end])
		}
		row[i], end = float32(value), start
	}
	word = strings.TrimFunc(line[:end], isSeparator)
	if last := word[strings.LastIndexAny(word, " \t")+1:]; last != word && strings.Contains(last, ".") && isNumber(last) {
		return "", fmt.Errorf("want a word and %d numbers, found more", len(row))
	}
	return word, nil
}
