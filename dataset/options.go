package dataset

import (
	"fmt"
	"io"
	"strings"
)

// ReadOptions settle what a file cannot say for itself. The zero value reads
// labelled UTF-8 or UTF-16, and refuses all that is broken or ambiguous.
type ReadOptions struct {
	// Encoding names the encoding of files without a byte-order mark, such as
	// "windows-1256". The default is UTF-8.
	Encoding string
	// TagNames gives the tags of a corpus that numbers them, from 0.
	TagNames []string
	// Types, if not empty, lists the corpus's types, and sets their spelling.
	// Another type is then a fault, and a bare "PER" is read as "I-PER".
	Types []string
	// Unmarked is added to each sentence's [Sentence.Unmarked].
	Unmarked []string
	// WordColumn and TagColumn, counted from 1, override what a column file's
	// header or content suggests.
	WordColumn, TagColumn int

	// Pool also accepts input without labels: raw text, a word on each line, or
	// records without tags. A sentence with no labelled word then has nil Tags.
	Pool bool
	// RawText reads every file as running text, whatever it looks like. It
	// implies Pool.
	RawText bool

	// SkipBroken leaves out the sentences that a [BrokenError] would report.
	SkipBroken bool
	// WidenSpans extends an annotated span that cuts a word to the whole word.
	WidenSpans bool
	// PreferLatest takes the newest of a Label Studio task's annotations when
	// they differ.
	PreferLatest bool

	// Stdin, if set, is what [ReadPaths] and [StreamPaths] read for the path "-".
	Stdin io.Reader
	// Summary, if set, has what reading left out or changed added to it.
	Summary *Summary
}

// A Summary counts what reading left out or changed.
type Summary struct {
	// Skipped counts the sentences that SkipBroken left out, and BrokenLines the
	// faults in them.
	Skipped, BrokenLines int
	// Unannotated counts Label Studio tasks whose annotations are all cancelled
	// or that have none. Their words are kept, as unlabelled.
	Unannotated int
	// Repeated counts further annotations of a task that agree with the one read,
	// and Overruled those that lost to the ground truth or to PreferLatest.
	Repeated, Overruled int
	// Widened counts the spans that WidenSpans extended.
	Widened int
	// Long counts the sentences of column files that have over 1,000 words.
	Long int
	// Ignored names the files of folders and archives that were passed over, such
	// as README and LICENSE. Hidden files are not listed.
	Ignored []string
}

// String gives a line for each thing that happened, and "" if nothing did.
func (s Summary) String() string {
	var lines []string
	note := func(count int, noun, format string) {
		if count > 0 {
			lines = append(lines, fmt.Sprintf(format, plural(count, noun)))
		}
	}
	note(s.Skipped, "sentence", "left out %s with "+plural(s.BrokenLines, "broken line"))
	note(s.Unannotated, "task", "read %s without an annotation as unlabelled")
	note(s.Repeated, "repeated annotation", "passed over %s with the same spans")
	note(s.Overruled, "differing annotation", "passed over %s for the ground truth or the latest one")
	note(s.Widened, "span", "widened %s to whole words")
	note(s.Long, "sentence", "read %s of over 1,000 words; a blank line, or a column named sentence, ends one")
	if len(s.Ignored) > 0 {
		lines = append(lines, fmt.Sprintf("passed over %s without sentences, such as %s",
			plural(len(s.Ignored), "file"), printable(s.Ignored[0])))
	}
	return strings.Join(lines, "\n")
}
