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

// More words than this suggest that a column file has lost the ends of its sentences.
const unlikelySentence = 1000

// maxAnnotations bounds those of one task, each of which costs a pass over its words.
const maxAnnotations = 1000

var (
	errTooManyTypes = fmt.Errorf("%w: there are more than %d types; check that the tag column holds tags", ErrLimit, MaxTypes)
	errLongSentence = fmt.Errorf("%w: a sentence has more than %d words; put a blank line between sentences", ErrLimit, MaxSentenceWords)
	errLongLine     = fmt.Errorf("%w: a line or record has more than %d MiB; break it up", ErrLimit, MaxLineBytes>>20)
	errAnnotations  = fmt.Errorf("%w: a task has more than %d annotations; delete most of them", ErrLimit, maxAnnotations)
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
