package persner

import (
	"context"
	"fmt"

	"persner/tokenize"
)

// An Entity is a name found in a text.
type Entity struct {
	Text       string // text[Start:End]
	Type       string
	Start, End int     // byte offsets into the caller's own text
	Score      float64 // the probability of exactly this entity
}

// Recognize returns the entities of raw text, in order. Invalid UTF-8 is a
// [*tokenize.InvalidUTF8Error]. Beyond the result, it takes a fixed amount of memory.
func (r *Recognizer) Recognize(ctx context.Context, text string) ([]Entity, error) {
	entities, err := r.RecognizeBatch(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	return entities[0], nil
}

// RecognizeBatch is Recognize for many texts, and quicker for short ones.
func (r *Recognizer) RecognizeBatch(ctx context.Context, texts []string) ([][]Entity, error) {
	q := queue{recognizer: r, texts: texts, entities: make([][]Entity, len(texts))}
	for i := range texts {
		if err := q.split(ctx, i); err != nil {
			if len(texts) > 1 && ctx.Err() == nil {
				err = fmt.Errorf("text %d: %w", i+1, err)
			}
			return nil, err
		}
	}
	if err := q.flush(ctx); err != nil {
		return nil, err
	}
	return q.entities, nil
}

const (
	queueWords = 1 << 15
	// A sentence longer than any real one is read in stretches that overlap by two
	// margins. Each keeps the entities that start between its margins, so none is cut.
	stretchWords = 4096
	marginWords  = 128
)

// A queue holds sentences until there are enough to keep every core busy.
type queue struct {
	recognizer *Recognizer
	texts      []string
	entities   [][]Entity

	words     []string
	offsets   []int // where each word starts in its text
	stretches []stretch
}

// A stretch is the queue's words from start to end. It keeps the entities that start from first to last.
type stretch struct{ text, start, first, last, end int }

func (q *queue) split(ctx context.Context, text int) error {
	words, err := tokenize.Words(q.texts[text])
	if err != nil {
		return err
	}
	start, first := len(q.words), len(q.words)
	for word := range words {
		q.words, q.offsets = append(q.words, word.Text), append(q.offsets, word.Start)
		end := len(q.words)
		if !word.Last && end-start < stretchWords {
			continue
		}
		margin := marginWords
		if word.Last {
			margin = 0
		}
		q.stretches = append(q.stretches, stretch{text, start, first, end - margin, end})
		again, againAt := q.words[end-2*margin:], q.offsets[end-2*margin:]
		if end >= queueWords {
			if err := q.flush(ctx); err != nil {
				return err
			}
		}
		start, first = len(q.words), len(q.words)+margin
		q.words, q.offsets = append(q.words, again...), append(q.offsets, againAt...)
	}
	return nil
}

func (q *queue) flush(ctx context.Context) error {
	sentences := make([][]string, len(q.stretches))
	for i, s := range q.stretches {
		sentences[i] = q.words[s.start:s.end]
	}
	spans, err := q.recognizer.RecognizeWords(ctx, sentences)
	if err != nil {
		return err
	}
	for i, s := range q.stretches {
		found := q.entities[s.text]
		for _, span := range spans[i] {
			first, last := s.start+span.Start, s.start+span.End-1
			start, end := q.offsets[first], q.offsets[last]+len(q.words[last])
			if first >= s.first && first < s.last && (len(found) == 0 || start >= found[len(found)-1].End) {
				found = append(found, Entity{q.texts[s.text][start:end], span.Type, start, end, span.Score})
			}
		}
		q.entities[s.text] = found
	}
	q.words, q.offsets, q.stretches = q.words[:0], q.offsets[:0], q.stretches[:0]
	return nil
}
