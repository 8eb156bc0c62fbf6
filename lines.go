package persner

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"persner/internal/textfile"
)

// MaxLineBytes is the longest line that [Recognizer.RecognizeLines] reads.
const MaxLineBytes = 256 << 20

// A Line is one line of raw text, without its ending, and its entities.
type Line struct {
	Text     string
	Entities []Entity
}

// RecognizeLines finds the entities of each line of a stream, in memory that
// depends only on the longest line. It takes lines in batches as far as they have
// arrived, so it also suits a pipe. An error is the last thing it yields.
//
// The text is UTF-8, or UTF-16 with a byte-order mark, unless encoding names
// another, such as "windows-1256".
func (r *Recognizer) RecognizeLines(ctx context.Context, in io.Reader, encoding string) iter.Seq2[Line, error] {
	const batchBytes = 256 << 10
	return func(yield func(Line, error) bool) {
		fallback, err := textfile.Encoding(encoding)
		if err != nil {
			yield(Line{}, err)
			return
		}
		arrived := bufio.NewReaderSize(in, batchBytes)
		lines := textfile.NewLines(textfile.Decode(arrived, fallback), MaxLineBytes)
		for more := true; more; {
			var texts []string
			for size := 0; size == 0 || size < batchBytes && (lines.Buffered() || arrived.Buffered() > 0); {
				var text string
				if text, more = lines.Next(); !more {
					break
				}
				texts, size = append(texts, text), size+len(text)+1
			}
			entities, err := r.RecognizeBatch(ctx, texts)
			if err != nil {
				yield(Line{}, err)
				return
			}
			for i, text := range texts {
				if !yield(Line{text, entities[i]}, nil) {
					return
				}
			}
		}
		if err = lines.Err(); errors.Is(err, textfile.ErrLongLine) {
			err = fmt.Errorf("%w: the limit is %d MiB", err, MaxLineBytes>>20)
		}
		if err != nil {
			yield(Line{}, fmt.Errorf("line %d: %w", lines.Number(), err))
		}
	}
}
