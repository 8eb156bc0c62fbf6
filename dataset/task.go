package dataset

import (
	"fmt"
	"io"
	"slices"
)

// A Task asks a person to label a sentence, or a stretch of it.
type Task struct {
	// Sentence's tags are a model's guesses, or nil.
	Sentence
	// Start and End bound the stretch in words, with End exclusive. If both are
	// 0, the whole sentence is asked for.
	Start, End int
}

// WriteTasks writes a batch to be labelled. Guessed entities that touch a task's
// stretch are shown, and the stretch grows to hold them whole. When the labelled
// batch is read, words outside the stretch are [Unlabelled], unless the person
// marked them as an entity.
//
// Label Studio gets the guesses as predictions, and [LabelStudioConfig] sets up
// its project. The other formats cannot tell a guess from a label, so only tasks
// that a person has checked should be read back.
func WriteTasks(w io.Writer, format Format, tasks []Task) error {
	sentences := make([]Sentence, len(tasks))
	for i, task := range tasks {
		tags, err := task.shownTags()
		if err != nil {
			return inSentence(i, err)
		}
		sentences[i] = task.Sentence
		sentences[i].Tags = tags
	}
	return write(w, format, sentences, true)
}

// shownTags returns the guesses in the stretch, and Unlabelled outside it.
func (t Task) shownTags() ([]string, error) {
	if err := t.validateTags(); err != nil {
		return nil, err
	}
	start, end := t.Start, t.End
	if start == 0 && end == 0 {
		end = len(t.Words)
	}
	if start < 0 || start >= end || end > len(t.Words) {
		return nil, fmt.Errorf("the stretch [%d, %d) is empty or lies outside %s", start, end, plural(len(t.Words), "word"))
	}
	guesses := slices.DeleteFunc(Spans(t.Tags), func(span Span) bool { return span.End <= start || span.Start >= end })
	tags, err := Tags(guesses, len(t.Words))
	for i, tag := range tags {
		if tag == Outside && (i < start || i >= end) {
			tags[i] = Unlabelled
		}
	}
	return tags, err
}
