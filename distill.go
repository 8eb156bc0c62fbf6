package persner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"persner/dataset"
	"persner/encoder"
)

// DistillOptions are the choices of [Distill]. Tags are always the teacher's.
type DistillOptions struct {
	TrainOptions
	// Temperature softens the teacher's scores, so that its second choices teach too. 0 is 2.
	Temperature float64
}

// Distill trains a student, such as bert.Student, to score words as the teacher
// does. Sentences with labels also teach those; for the rest, the more raw text the better.
func Distill(ctx context.Context, teacher *Recognizer, student encoder.Architecture, sentences []dataset.Sentence, options DistillOptions) (*Recognizer, error) {
	if !(options.Temperature >= 0) {
		return nil, fmt.Errorf("the temperature is %v", options.Temperature)
	}
	var marked, raw []dataset.Sentence
	for _, s := range sentences {
		if hasLabels(s) {
			marked = append(marked, s)
		} else {
			raw = append(raw, dataset.Sentence{Words: s.Words})
		}
	}
	options.Tags = teacher.tagSet
	t, err := newTraining(student, marked, options.TrainOptions)
	if err != nil {
		return nil, err
	}
	for _, s := range raw {
		if err := t.add(s, t.Tags); err != nil {
			return nil, err
		}
	}
	if len(t.examples) == 0 {
		return nil, errors.New("there is no text to distil on")
	}
	if err := t.consult(ctx, teacher); err != nil {
		return nil, err
	}
	t.Margin, t.MissMargin, t.ScoreScale = 0, 0, 1 // the student is to be as sure as the teacher
	t.temperature = cmp.Or(options.Temperature, 2)
	t.identity = append(t.identity, t.words, t.temperature)
	if !t.Softmax {
		// The teacher's scores go with its transitions.
		if err := t.model.crf.SetTransitions(teacher.crf.Transitions()); err != nil {
			return nil, err
		}
	}
	return t.run(ctx)
}

// consult gives each example the teacher's scores.
func (t *training) consult(ctx context.Context, teacher *Recognizer) error {
	const sentencesPerReport = 256
	digest := sha256.New()
	for first := 0; first < len(t.words); first += sentencesPerReport {
		end := min(first+sentencesPerReport, len(t.words))
		err := teacher.eachScored(ctx, t.words[first:end], func(i int, scores []float32) error {
			t.examples[first+i].teacher = slices.Clone(scores)
			return nil
		})
		for _, e := range t.examples[first:end] {
			err = errors.Join(err, binary.Write(digest, binary.LittleEndian, e.teacher))
		}
		if err != nil {
			return fmt.Errorf("the teacher: %w", err)
		}
		t.Progress(Progress{Stage: "asking the teacher", Done: int64(end), Total: int64(len(t.words))})
	}
	t.identity = append(t.identity, digest.Sum(nil))
	return nil
}
