package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// ErrLongLine is a line past the limit that [NewLines] was given.
var ErrLongLine = errors.New("the line is too long")

// Lines cuts decoded text into lines. It makes one string of each block that it
// reads, and the lines are substrings of those.
type Lines struct {
	blocks  *bufio.Scanner
	block   string // whole lines that are not yet returned
	checked bool   // block is known to be text
	number  int
	err     error
}

// NewLines reads lines of at most maxBytes from the result of [Decode].
func NewLines(decoded io.Reader, maxBytes int) *Lines {
	l := &Lines{blocks: bufio.NewScanner(decoded)}
	l.blocks.Buffer(nil, maxBytes)
	l.blocks.Split(newBlockSplitter())
	return l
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

// Number counts the lines so far, from 1. After an error it is the line at fault.
func (l *Lines) Number() int { return l.number }

// Err says why Next returned false. It is nil at the end of the text.
func (l *Lines) Err() error { return l.err }

// Buffered reports whether Next can answer without reading.
func (l *Lines) Buffered() bool { return l.block != "" }

// Next returns the next line without its ending: LF, CR LF or a lone CR. CR CR LF,
// which Python's csv module writes on Windows, is one ending too.
func (l *Lines) Next() (string, bool) {
	if l.err != nil || l.block == "" && !l.readBlock() {
		return "", false
	}
	block, end := l.block, 0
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
	l.block = rest
	l.number++
	if !l.checked && !IsText(line) {
		l.err = fmt.Errorf("byte %d: %w", firstFault(line)+1, ErrNotText)
		return "", false
	}
	return line, true
}

func firstFault(line string) (at int) {
	for {
		r, size := utf8.DecodeRuneInString(line[at:])
		if r == 0 || r == utf8.RuneError && size <= 1 {
			return at
		}
		at += size
	}
}

func (l *Lines) readBlock() bool {
	more := l.blocks.Scan()
	// After a failed read the scanner still hands over its last, cut line.
	if l.err = l.blocks.Err(); l.err != nil {
		if l.number++; errors.Is(l.err, bufio.ErrTooLong) {
			l.err = ErrLongLine
		}
		return false
	}
	l.block = l.blocks.Text()
	l.checked = IsText(l.block)
	return more
}
