package dataset

import (
	"bufio"
	"errors"
	"io"

	"golang.org/x/text/encoding"

	"persner/internal/archive"
	"persner/internal/textfile"
)

// A text is one decoded file, with a look ahead.
type text struct {
	name  string
	in    *bufio.Reader
	lines *textfile.Lines
	ahead []string
	err   error
}

func newText(in io.Reader, name string, fallback encoding.Encoding) *text {
	decoded := bufio.NewReader(textfile.Decode(in, fallback))
	return &text{name: name, in: decoded, lines: textfile.NewLines(decoded, MaxLineBytes)}
}

// line returns the number of the line that next returned last.
func (t *text) line() int { return t.lines.Number() - len(t.ahead) }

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
	if t.err != nil {
		return "", false
	}
	line, ok := t.lines.Next()
	if err := t.lines.Err(); err != nil {
		if errors.Is(err, textfile.ErrLongLine) {
			err = errLongLine
		}
		t.err = &ParseError{File: t.name, Line: t.lines.Number(), Err: archive.Explain(err)}
	}
	return line, ok
}

func isBlank(line string) bool { return trimInvisible(line) == "" }
