package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"

	"persner/internal/textfile"
)

// A text is one decoded file. It makes one string of each block that it reads,
// and lines, and so words, are substrings of those.
type text struct {
	name    string
	in      *bufio.Reader
	blocks  *bufio.Scanner
	block   string // whole lines that are not yet returned
	checked bool   // block is known to be text
	ahead   []string
	scanned int // lines cut from blocks
	err     error
}

func newText(in io.Reader, name string, fallback encoding.Encoding) *text {
	t := &text{name: name, in: bufio.NewReader(textfile.Decode(in, fallback))}
	t.blocks = bufio.NewScanner(t.in)
	t.blocks.Buffer(nil, MaxLineBytes)
	t.blocks.Split(newBlockSplitter())
	return t
}

// newBlockSplitter cuts after the last line break that is surely whole. It
// remembers how far it has looked, so that a long line takes linear time.
func newBlockSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if !atEOF {
			// Trailing CRs may belong to an LF that is still to come.
			fresh := bytes.TrimRight(data[searched:], "\r")
			last := bytes.LastIndexAny(fresh, "\r\n")
			if last < 0 {
				searched = len(data)
				return 0, nil, nil
			}
			end = searched + last + 1
		}
		if searched = 0; end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	}
}

// line returns the number of the line that next returned last.
func (t *text) line() int { return t.scanned - len(t.ahead) }

func (t *text) place() ParseError { return ParseError{File: t.name, Line: t.line()} }

// next returns the next line without its ending. At the end, see t.err.
func (t *text) next() (string, bool) {
	if len(t.ahead) == 0 {
		return t.scan()
	}
	line := t.ahead[0]
	t.ahead = t.ahead[1:]
	return line, true
}

// peek returns the coming lines, up to the nth that counts.
func (t *text) peek(n int, counts func(line string) bool) []string {
	const mostLines, mostBytes = 100_000, 1 << 20
	for size := 0; n > 0 && len(t.ahead) < mostLines && size < mostBytes; {
		line, ok := t.scan()
		if !ok {
			break
		}
		t.ahead = append(t.ahead, line)
		size += len(line)
		if counts(line) {
			n--
		}
	}
	return t.ahead
}

func (t *text) scan() (string, bool) {
	if t.err != nil || t.block == "" && !t.readBlock() {
		return "", false
	}
	// A line ends at LF, CR LF or a lone CR. CR CR LF, which Python's csv module
	// writes on Windows, is one ending too.
	block, end := t.block, 0
	for end < len(block) && (block[end] > '\r' || block[end] != '\n' && block[end] != '\r') {
		end++
	}
	line, rest := block[:end], block[end:]
	switch {
	case strings.HasPrefix(rest, "\r\n"):
		rest = rest[2:]
	case strings.HasPrefix(rest, "\r\r\n"):
		rest = rest[3:]
	case rest != "":
		rest = rest[1:]
	}
	t.block = rest
	t.scanned++
	if !t.checked && !textfile.IsText(line) {
		t.err = &ParseError{File: t.name, Line: t.scanned, Err: textfile.ErrNotText}
		return "", false
	}
	return line, true
}

func (t *text) readBlock() bool {
	more := t.blocks.Scan()
	// After a failed read the scanner still hands over its last, cut line.
	if err := t.blocks.Err(); errors.Is(err, bufio.ErrTooLong) {
		t.err = &ParseError{File: t.name, Line: t.scanned + 1, Err: errLongLine}
	} else {
		t.err = err
	}
	if !more || t.err != nil {
		return false
	}
	t.block = t.blocks.Text()
	t.checked = textfile.IsText(t.block)
	return true
}

func isBlank(line string) bool { return trimInvisible(line) == "" }
