package persner

import (
	"math"
	"slices"

	"persner/crf"
	"persner/encoder"
	"persner/internal/kernel"
)

// An objective is the loss of a batch's scores. It also trains the CRF's transitions.
type objective struct {
	encoder.Parameters
	training    *training
	transitions *encoder.Parameter

	lattice      crf.Lattice
	fromCRF      crf.Gradient
	gradient     []float32
	ours, theirs []float32
}

func newObjective(t *training) *objective {
	o := &objective{training: t}
	o.transitions = o.Add("transitions", t.model.transitions(), encoder.Rule{})
	return o
}

func (o *objective) Update(u encoder.Update) error {
	if err := o.Parameters.Update(u); err != nil {
		return err
	}
	return asDivergence(o.training.model.setTransitions(o.transitions.Values))
}

func (o *objective) Restore(state encoder.Weights) error {
	if err := o.Parameters.Restore(state); err != nil {
		return err
	}
	return o.training.model.setTransitions(o.transitions.Values)
}

// teach has the trainer learn from a step's sentences, and returns their mean loss.
func (o *objective) teach(trainer encoder.Trainer, step encoder.Step) (total float64, err error) {
	parts, share := [][]int{step.Batch}, 1/float64(len(step.Batch))
	if divider, ok := trainer.(encoder.Divider); ok {
		parts = divider.Divide(step.Batch)
	}
	for _, step.Batch = range parts {
		isFirst := true
		err := trainer.Learn(step, func(scores []float32) ([]float32, error) {
			loss, gradient, err := o.loss(step.Batch, scores, share)
			if isFirst {
				total, isFirst = total+loss, false
			}
			return gradient, err
		})
		if err != nil {
			return 0, asDivergence(err)
		}
		step.Seed += 1 << 48 // other dropout for the next part, and not a later step's
	}
	return total, nil
}

// loss returns a share of the sum of the sentences' losses, and its gradient.
func (o *objective) loss(batch []int, scores []float32, share float64) (float64, []float32, error) {
	t, words := o.training, 0
	for _, i := range batch {
		words += len(t.words[i])
	}
	if err := t.model.checkScores(scores, words); err != nil {
		return 0, nil, err
	}
	o.gradient = slices.Grow(o.gradient[:0], len(scores))[:len(scores)]
	clear(o.gradient)
	total, start := 0.0, 0
	for _, i := range batch {
		e, end := &t.examples[i], start+len(t.words[i])*t.Tags.Len()
		if e.labels != nil {
			loss, err := o.likelihood(e, scores[start:end], o.gradient[start:end], share)
			if err != nil {
				return 0, nil, err
			}
			total += loss
		}
		if e.teacher != nil {
			total += o.imitation(e.teacher, scores[start:end], o.gradient[start:end], share)
		}
		start = end
	}
	return total * share, o.gradient, nil
}

// likelihood returns the CRF's loss, and adds a share of its gradient. With the
// transitions left at zero, it is the cross-entropy of a softmax for each word.
func (o *objective) likelihood(e *example, scores, gradient []float32, share float64) (loss float64, err error) {
	if err := o.lattice.Reset(o.training.model.crf, o.handicapped(e.labels, scores)); err != nil {
		return 0, err
	}
	if e.allowed != nil {
		loss, err = o.lattice.PartialLoss(e.allowed, &o.fromCRF)
	} else {
		loss, err = o.lattice.Loss(e.labels, &o.fromCRF)
	}
	if err != nil {
		return 0, err
	}
	addShare(gradient, o.fromCRF.Scores, share)
	if !o.training.Softmax {
		addShare(o.transitions.Gradient(), o.fromCRF.Transitions, share)
	}
	return loss, nil
}

func (o *objective) handicapped(labels []int, scores []float32) []float32 {
	t := o.training
	o.ours = append(o.ours[:0], scores...)
	for word, label := range labels {
		if label != encoder.Unknown {
			o.ours[word*t.Tags.Len()+label] -= float32(t.Margin)
		}
		if label > 0 {
			o.ours[word*t.Tags.Len()] += float32(t.MissMargin)
		}
	}
	return o.ours
}

func addShare(dst []float32, x []float64, share float64) {
	for i, v := range x {
		dst[i] += float32(v * share)
	}
}

// imitation returns T² times the divergence of each word's softened scores from
// the teacher's (Hinton et al. 2015), and adds a share of its gradient.
func (o *objective) imitation(teacher, scores, gradient []float32, share float64) (loss float64) {
	k, temperature := o.training.Tags.Len(), o.training.temperature
	for start := 0; start < len(scores); start += k {
		o.ours, o.theirs = append(o.ours[:0], scores[start:][:k]...), append(o.theirs[:0], teacher[start:][:k]...)
		kernel.Softmax(o.ours, float32(1/temperature))
		kernel.Softmax(o.theirs, float32(1/temperature))
		for tag, p := range o.theirs {
			loss += float64(p) * math.Log(float64(p+1e-30)/float64(o.ours[tag]+1e-30))
			gradient[start+tag] += (o.ours[tag] - p) * float32(temperature*share)
		}
	}
	return loss * temperature * temperature
}
