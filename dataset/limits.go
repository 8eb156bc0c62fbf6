package dataset

import "fmt"

// Limits on input. Past one, the error wraps [ErrLimit].
const (
	MaxWordBytes     = 64 << 10
	MaxSentenceWords = 1_000_000
	MaxTypes         = 1000
	MaxTypeBytes     = 200
	// MaxLineBytes bounds a line, and a record of a JSON array.
	MaxLineBytes = 64 << 20
)

const (
	// An archive may expand to freeExpansion plus maxExpansion times its own
	// size. Corpora expand about five times.
	freeExpansion = 16 << 20
	maxExpansion  = 100
	// maxNesting counts containers: a gzip file in a tar.gz lies in three.
	maxNesting = 4
	// maxZipInMemory bounds a zip file that arrives as a stream. Its index is at
	// its end, so it is held whole.
	maxZipInMemory = 1 << 30
	// maxAnnotations bounds those of one task, each of which costs a pass over its words.
	maxAnnotations = 1000
)

var (
	errTooManyTypes = fmt.Errorf("%w: there are more than %d types; check that the tag column holds tags", ErrLimit, MaxTypes)
	errLongSentence = fmt.Errorf("%w: a sentence has more than %d words; put a blank line between sentences", ErrLimit, MaxSentenceWords)
	errLongLine     = fmt.Errorf("%w: a line or record has more than %d MiB; break it up", ErrLimit, MaxLineBytes>>20)
	errExpansion    = fmt.Errorf("%w: the archive expands to more than %d times its size; unpack it yourself if you trust it", ErrLimit, maxExpansion)
	errNesting      = fmt.Errorf("%w: archives are nested more than %d deep; unpack the outer ones", ErrLimit, maxNesting)
	errAnnotations  = fmt.Errorf("%w: a task has more than %d annotations; delete most of them", ErrLimit, maxAnnotations)
	errLargeZip     = fmt.Errorf("%w: a zip stream has more than %d GiB; read it from a file of its own", ErrLimit, maxZipInMemory>>30)
)

// checkLengths is for sentences cut from raw text, whose words the tokenizer bounds.
func checkLengths(sentences []Sentence) error {
	for _, s := range sentences {
		if len(s.Words) > MaxSentenceWords {
			return errLongSentence
		}
	}
	return nil
}
