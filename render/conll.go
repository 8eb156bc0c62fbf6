package render

import (
	"io"

	"persner"
	"persner/dataset"
	"persner/tokenize"
)

// CoNLL writes "word TAB tag" in IOB2, with a blank line after each sentence.
func CoNLL(w io.Writer) Writer {
	// Text without a full stop is broken between entities, so that it can be read back.
	const longestSentence = 100_000
	var s dataset.Sentence
	return lineWriter(func(line persner.Line) error {
		words, err := tokenize.Words(line.Text)
		if err != nil {
			return err
		}
		entities := line.Entities
		for word := range words {
			tag, goesOn := dataset.Outside, false
			if len(entities) > 0 && word.Start >= entities[0].Start {
				if tag = "I-" + entities[0].Type; word.Start == entities[0].Start {
					tag = "B-" + entities[0].Type
				}
				if goesOn = word.Start+len(word.Text) < entities[0].End; !goesOn {
					entities = entities[1:]
				}
			}
			s.Words, s.Tags = append(s.Words, word.Text), append(s.Tags, tag)
			if word.Last || len(s.Words) >= longestSentence && !goesOn {
				err := dataset.Write(w, dataset.CoNLL, []dataset.Sentence{s})
				if s.Words, s.Tags = s.Words[:0], s.Tags[:0]; err != nil {
					return err
				}
			}
		}
		return nil
	})
}
