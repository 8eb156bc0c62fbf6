package rawtext

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"persner/internal/textfile"
)

// MaxRecordBytes bounds a line of WikiExtractor's output, a page of a dump, and
// plain text without a space. Past it, the error wraps [ErrLimit].
const MaxRecordBytes = 32 << 20

func eachLine(in io.Reader, visit func(line string) error) error {
	lines := textfile.NewLines(in, MaxRecordBytes)
	var err error
	for err == nil {
		if line, ok := lines.Next(); ok {
			err = visit(line)
		} else if err = lines.Err(); err == nil {
			return nil
		}
	}
	if errors.Is(err, textfile.ErrLongLine) {
		err = fmt.Errorf("%w: it has more than %d MiB", ErrLimit, MaxRecordBytes>>20)
	}
	return fmt.Errorf("line %d: %w", lines.Number(), err)
}

// longestParagraph is where a line of plain text is broken, at its next space.
// Corpora for word2vec are often one line.
const longestParagraph = 1 << 20

type wrapper struct {
	io.Reader
	column int
}

func (w *wrapper) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	for rest := p[:n]; len(rest) > 0; {
		room := min(max(longestParagraph-w.column, 1), len(rest))
		if w.column >= longestParagraph && rest[0] == ' ' {
			rest[0] = '\n'
		}
		if last := bytes.LastIndexAny(rest[:room], "\r\n"); last >= 0 {
			w.column = -last - 1
		}
		w.column, rest = w.column+room, rest[room:]
	}
	return n, err
}
