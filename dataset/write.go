package dataset

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Format is a form in which sentences are written. All can be read back.
type Format string

const (
	// CoNLL is "word TAB tag" in IOB2, with a blank line after each sentence. It
	// alone does not keep [Sentence.Text].
	CoNLL Format = "conll"
	// JSONL has a record {"tokens", "ner_tags"} on each line.
	JSONL Format = "jsonl"
	// LabelStudio is a JSON array of tasks.
	LabelStudio Format = "labelstudio"
	// Doccano has a record {"text", "label"} on each line.
	Doccano Format = "doccano"
)

// Write writes the sentences. If the format cannot hold one of them, it writes
// nothing. Words are written as they are, control characters included.
func Write(w io.Writer, format Format, sentences []Sentence) error {
	return write(w, format, sentences, false)
}

// WriteColumns writes the [CoNLL] format in any scheme.
func WriteColumns(w io.Writer, scheme Scheme, sentences []Sentence) error {
	if _, err := ParseScheme(scheme.String()); err != nil {
		return err
	}
	for i, s := range sentences {
		if err := s.validateColumns(); err != nil {
			return inSentence(i, err)
		}
	}
	return writeEach(w, sentences, func(text []byte, _ int, s Sentence) []byte {
		if len(s.Unmarked) > 0 {
			text = append(text, unmarkedComment+strings.Join(s.Unmarked, ", ")+"\n"...)
		}
		return appendRows(text, s.Words, scheme.Convert(s.tagsOrUnlabelled()))
	})
}

// writeEach writes what spell appends for each sentence.
func writeEach(w io.Writer, sentences []Sentence, spell func(text []byte, i int, s Sentence) []byte) error {
	out := bufio.NewWriter(w)
	var text []byte
	for i, s := range sentences {
		text = spell(text[:0], i, s)
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return out.Flush()
}

// validateColumns also refuses the words that a reader would take for markup.
func (s Sentence) validateColumns() error {
	for _, word := range s.Words {
		if isDocumentStart(word) || strings.HasPrefix(word, unmarkedComment) || strings.HasPrefix(word, `"`) && hasSpreadsheetQuotes(word) {
			return fmt.Errorf("the word %s has a meaning of its own in a column file; write JSONL", quote(word))
		}
	}
	return s.validate()
}

func appendRows(text []byte, words []string, columns ...[]string) []byte {
	for i, word := range words {
		text = append(text, word...)
		for _, tags := range columns {
			text = append(append(text, '\t'), tags[i]...)
		}
		text = append(text, '\n')
	}
	return append(text, '\n')
}

// write offers the tags as a model's guesses if predicted is set.
func write(w io.Writer, format Format, sentences []Sentence, predicted bool) error {
	var toRecord func(Sentence) any
	switch format {
	case CoNLL:
		return WriteColumns(w, IOB2, sentences)
	case JSONL:
		toRecord = func(s Sentence) any { return newTokenRecord(s) }
	case Doccano:
		toRecord = func(s Sentence) any { return newDoccanoTask(s) }
	case LabelStudio:
		toRecord = func(s Sentence) any { return newLabelStudioTask(s, predicted) }
	default:
		return fmt.Errorf("unknown format %s; use %s, %s, %s or %s", quote(string(format)), CoNLL, JSONL, LabelStudio, Doccano)
	}
	for i, s := range sentences {
		err := s.validate()
		if err == nil && format != JSONL {
			err = s.validateSpans()
		}
		if err != nil {
			return inSentence(i, err)
		}
	}
	return writeRecords(w, sentences, toRecord, format == LabelStudio)
}

// writeRecords puts each record on a line of its own, also in an array.
func writeRecords(w io.Writer, sentences []Sentence, toRecord func(Sentence) any, array bool) error {
	out := bufio.NewWriter(w)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if array {
		line.WriteString("[\n")
	}
	for i, s := range sentences {
		s.Tags = IOB2.Convert(s.Tags)
		if err := encoder.Encode(toRecord(s)); err != nil {
			return err
		}
		if array && i < len(sentences)-1 {
			line.Truncate(line.Len() - 1)
			line.WriteString(",\n")
		}
		if _, err := line.WriteTo(out); err != nil {
			return err
		}
	}
	if array {
		line.WriteString("]\n")
	}
	if _, err := line.WriteTo(out); err != nil {
		return err
	}
	return out.Flush()
}

// validateSpans refuses the one thing that spans over a text cannot say.
func (s Sentence) validateSpans() error {
	spans := Spans(s.Tags)
	if i := slices.IndexFunc(spans, func(span Span) bool { return span.Continues(s.Tags) }); i >= 0 {
		return fmt.Errorf("the entity at word %d starts in unlabelled words, which an annotation tool cannot show; write columns or JSONL", spans[i].Start+1)
	}
	return nil
}
