package rawtext

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode"

	"golang.org/x/text/encoding"

	"persner/internal/archive"
	"persner/internal/textfile"
	"persner/tokenize"
)

// Options settle what a file cannot say for itself. The zero value reads UTF-8,
// and UTF-16 with a byte-order mark.
type Options struct {
	// Encoding names the encoding of files without a byte-order mark, such as "windows-1256".
	Encoding string
	// Stdin, if set, is what the path "-" reads.
	Stdin io.Reader
}

// Causes that a caller can test for with [errors.Is].
var (
	ErrEncoding = textfile.ErrEncoding
	ErrEmpty    = errors.New("no text")
	ErrLimit    = archive.ErrLimit
	// ErrReadTwice is a second loop over a stream, such as standard input.
	ErrReadTwice = errors.New("a stream can be read only once; save it to a file")
)

// Paragraphs returns the paragraphs of files, folders and archives. A paragraph is a line
// that is not blank, without the space around it. Each loop reads the files
// again, and an error is the last thing that it yields.
func Paragraphs(opts Options, paths ...string) iter.Seq2[string, error] {
	stdin := once(opts.Stdin, "standard input")
	return paragraphs(opts, paths, func(path string, files *archive.Walker) error {
		if path == "-" && opts.Stdin != nil {
			return stdin(path, files)
		}
		return files.Path(path)
	})
}

// ReadParagraphs is [Paragraphs] for one stream, which errors call name.
func ReadParagraphs(r io.Reader, name string, opts Options) iter.Seq2[string, error] {
	return paragraphs(opts, []string{name}, once(r, name))
}

// Sentences is [Paragraphs] cut into sentences and words by [tokenize.Words].
// The words are as they were written. The caller may keep each slice.
func Sentences(opts Options, paths ...string) iter.Seq2[[]string, error] {
	return sentences(Paragraphs(opts, paths...))
}

// ReadSentences is [Sentences] for one stream, which errors call name.
func ReadSentences(r io.Reader, name string, opts Options) iter.Seq2[[]string, error] {
	return sentences(ReadParagraphs(r, name, opts))
}

func sentences(paragraphs iter.Seq2[string, error]) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		var sentence []string
		for paragraph, err := range paragraphs {
			var words iter.Seq[tokenize.Word]
			if err == nil {
				words, err = tokenize.Words(paragraph)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for word := range words {
				if sentence = append(sentence, word.Text); word.Last {
					if !yield(append([]string(nil), sentence...), nil) {
						return
					}
					sentence = sentence[:0]
				}
			}
		}
	}
}

// A source walks the files at a path.
type source func(path string, files *archive.Walker) error

func once(r io.Reader, name string) source {
	var used atomic.Bool
	return func(_ string, files *archive.Walker) error {
		if used.Swap(true) {
			return fmt.Errorf("%s: %w", name, ErrReadTwice)
		}
		return files.Stream(r, name)
	}
}

// errStopped unwinds the readers when the caller's loop ends early.
var errStopped = errors.New("stopped")

func paragraphs(opts Options, paths []string, walk source) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		r := reader{yield: yield}
		if err := r.readAll(opts, paths, walk); err != nil && !errors.Is(err, errStopped) {
			yield("", err)
		}
	}
}

// A reader is one loop over the text.
type reader struct {
	yield    func(string, error) bool
	encoding encoding.Encoding
	found    bool // the current path has text
}

func (r *reader) readAll(opts Options, paths []string, walk source) (err error) {
	if r.encoding, err = textfile.Encoding(opts.Encoding); err != nil {
		return err
	}
	if len(paths) == 0 {
		return fmt.Errorf("%w: name a file or a folder", ErrEmpty)
	}
	for _, path := range paths {
		r.found = false
		if err := walk(path, &archive.Walker{Visit: r.readFile, Blame: archive.InFile}); err != nil {
			return err
		}
		if !r.found {
			return fmt.Errorf("%s: %w", path, ErrEmpty)
		}
	}
	return nil
}

var (
	dumpStart      = regexp.MustCompile(`^\s*(<\?xml[^>]*>\s*)?<(mediawiki|page)[\s>]`)
	extractedStart = regexp.MustCompile(`^\s*<doc\s`)
	recordStart    = regexp.MustCompile(`^\s*\{\s*"`)
	arrayStart     = regexp.MustCompile(`^\s*\[\s*\{\s*"`)
	lateStart      = regexp.MustCompile(`[\r\n](\{"\w+":|<doc id=|<mediawiki[\s>])`)
	columnsStart   = regexp.MustCompile(`^\s*([^\r\n]+[ \t|](O|[BI][-_][\w/-]+)[ \t]*[\r\n]\s*){4}`)
	markupStart    = regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|html)[\s>]`)
)

func (r *reader) readFile(_ string, file io.Reader) error {
	in := bufio.NewReader(textfile.Decode(file, r.encoding))
	head, err := in.Peek(512)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case dumpStart.Match(head):
		return r.readDump(in)
	case extractedStart.Match(head):
		return r.readExtracted(in)
	case recordStart.Match(head):
		return r.readRecords(in)
	case arrayStart.Match(head):
		return errors.New(`it is a JSON array; write a record on each line, as "jq -c .[]" does`)
	case lateStart.Match(head):
		return errors.New("other lines come before its first record or document; delete them")
	case columnsStart.Match(head):
		return errors.New(`it is a labelled corpus, with a word on each line; "persner convert --to doccano" makes it readable as text`)
	case markupStart.Match(head):
		return errors.New("it is HTML or XML, but no MediaWiki dump; save its text as a plain file")
	}
	return eachLine(&wrapper{Reader: in}, r.emit)
}

// emit passes on each line of text that is not blank.
func (r *reader) emit(text string) error {
	for line := range strings.Lines(text) {
		if line = strings.TrimFunc(line, isBlank); line == "" {
			continue
		}
		if r.found = true; !r.yield(line, nil) {
			return errStopped
		}
	}
	return nil
}

// isBlank counts the byte-order marks that joined files leave, and DOS's end of file.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a' }
