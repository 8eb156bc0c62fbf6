package vectors

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"persner/encoder"
	"persner/internal/archive"
)

// ReadOptions are the choices of [Load] and [Read]. The zero value reads all of a file.
type ReadOptions struct {
	// MaxWords, if not 0, keeps only the first words. Files list the commonest first.
	MaxWords int
	// NoSubwords leaves out a fastText model's subwords, which can take
	// gigabytes. The listed words' vectors stay the same.
	NoSubwords bool
	// Encoding names the encoding of a text file without a byte-order mark, such as "windows-1256".
	Encoding string
	// Progress, if set, is told how many vectors have been read.
	Progress func(encoder.Progress)
}

// ErrFormat is the cause of an error about a file's content.
var ErrFormat = errors.New("not a sound file of word vectors")

var errNotFinite = errors.New("a value is infinite or not a number")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrFormat, fmt.Errorf(format, args...))
}

const maxWordBytes = 16 << 10

// Load reads a file of vectors, which it knows by its content: word2vec's text
// or binary, GloVe's text, or fastText's .vec or .bin, plain or compressed.
func Load(ctx context.Context, path string, options ReadOptions) (*Vectors, error) {
	return readOne(ctx, path, options, func(files *archive.Walker) error { return files.Path(path) })
}

// Read is [Load] for a stream.
func Read(ctx context.Context, stream io.Reader, options ReadOptions) (*Vectors, error) {
	const name = "vectors"
	return readOne(ctx, name, options, func(files *archive.Walker) error { return files.Stream(stream, name) })
}

func readOne(ctx context.Context, name string, options ReadOptions, walk func(*archive.Walker) error) (*Vectors, error) {
	if options.MaxWords < 0 {
		return nil, fmt.Errorf("cannot keep %d words", options.MaxWords)
	}
	if options.MaxWords == 0 {
		options.MaxWords = math.MaxInt32
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var v *Vectors
	err := walk(&archive.Walker{Blame: archive.InFile, Visit: func(_ string, content io.Reader) (err error) {
		if v != nil {
			return errors.New("it is a second file in its archive or folder; unpack the one that you want, and name it")
		}
		v, err = (&reader{options, ctx, bufio.NewReaderSize(content, bufferSize)}).read()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = malformed("it is cut short; get it again")
		}
		return err
	}})
	if err != nil {
		return nil, err
	}
	if v == nil {
		return nil, archive.InFile(name, malformed("it holds no file"))
	}
	return v, nil
}

// bufferSize holds the longest line of text.
const bufferSize = 1 << 19

type reader struct {
	ReadOptions
	ctx context.Context
	in  *bufio.Reader
}

func (r *reader) read() (*Vectors, error) {
	head, err := r.in.Peek(bufferSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(head, binary.LittleEndian.AppendUint32(nil, fastTextMagic)):
		return r.readFastText()
	case bytes.HasPrefix(head, []byte("\x80")) && bytes.Contains(head[:min(len(head), 64)], []byte("gensim")):
		return nil, malformed("it is gensim's own pickle; export it with save_word2vec_format")
	case isBinary(head):
		return r.readBinary()
	}
	return r.readText()
}

// tick reports progress now and then, and notices a cancellation.
func (r *reader) tick(done, total int) error {
	if done%4096 != 0 {
		return nil
	}
	if r.Progress != nil && done > 0 {
		r.Progress(encoder.Progress{Stage: "reading vectors", Done: int64(done), Total: int64(total)})
	}
	return r.ctx.Err()
}

// extend adds n values to a table that a header says will reach declared, or 0
// without a header. It ends at that size without ever trusting it: the room is
// at most eight times what has arrived.
func extend(table []float32, n, declared int) []float32 {
	need := len(table) + n
	if need > cap(table) {
		room := declared
		if room < need {
			room = 2 * need
		}
		for room/8 >= need {
			room /= 8
		}
		table = append(make([]float32, 0, room), table...)
	}
	return table[:need]
}

// readRow fills a row from little-endian float32.
func (r *reader) readRow(row []float32) error {
	data, err := r.in.Peek(4 * len(row))
	if err != nil {
		return err
	}
	for i := range row {
		row[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	if !finite(row) {
		return malformed("%w", errNotFinite)
	}
	_, err = r.in.Discard(len(data))
	return err
}

// readWord reads up to a delimiter, in a binary file.
func (r *reader) readWord(delimiter byte) (string, error) {
	word, err := r.in.ReadSlice(delimiter)
	if len(word) > maxWordBytes {
		return "", malformed("a word has more than %d bytes", maxWordBytes)
	}
	if err != nil {
		return "", err
	}
	return string(word[:len(word)-1]), nil
}

// mend makes text of a word that its trainer cut inside a character, as
// word2vec does to long ones, or took from a corpus with stray bytes.
func mend(word string) string {
	if isWord(word) {
		return word
	}
	const unknown = string(utf8.RuneError)
	word = strings.NewReplacer("\n", unknown, "\x00", unknown).Replace(word)
	return strings.ToValidUTF8(word[:min(len(word), maxWordBytes/4)]+"\xff", unknown)
}
