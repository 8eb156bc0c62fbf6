package persner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"persner/crf"
	"persner/dataset"
	"persner/encoder"
	"persner/internal/atomicfile"
	"persner/internal/loop"
	"persner/tokenize"
)

// ErrDiverged is a loss that is no longer a number. If an epoch had ended well,
// Train returns the best one's model beside the error.
var ErrDiverged = loop.ErrDiverged

// TrainOptions are the choices that do not depend on the architecture. The zero value works.
type TrainOptions struct {
	// Dev chooses the best epoch. If it is nil, the architecture's Holdout is taken from the training data.
	Dev []dataset.Sentence
	// Tags fixes the entity types. If it is nil, they are those of the data.
	Tags *dataset.TagSet
	Seed uint64
	// Output, unless empty, is where the model is saved. The path is checked
	// first, and the run keeps a checkpoint beside it: after a cancellation or a
	// kill, the same call carries on, and gives the same model.
	Output string
	// CheckpointEvery is the time between checkpoints. 0 spaces them so that they cost about 1%.
	CheckpointEvery time.Duration
	Progress        func(Progress)
}

func (o *TrainOptions) say(format string, args ...any) {
	o.Progress(Progress{Message: fmt.Sprintf(format, args...)})
}

// Train trains an encoder and its CRF. It returns the epoch that scores best on Dev
// or the holdout, and without either the last. Sentences may be partly labelled.
// Equal seeds give equal models on one machine's CPU. If only the saving fails,
// the model comes with the error.
func Train(ctx context.Context, architecture encoder.Architecture, sentences []dataset.Sentence, options TrainOptions) (*Recognizer, error) {
	t, err := newTraining(architecture, sentences, options)
	if err != nil {
		return nil, err
	}
	if len(t.examples) == 0 {
		return nil, errNoLabels
	}
	return t.run(ctx)
}

// A training is one call of Train or Distill.
type training struct {
	TrainOptions
	encoder.Settings
	lesson
	architecture encoder.Architecture
	model        *Recognizer
	temperature  float64 // of the teacher's scores
	identity     []any   // what tells this run from another, besides its first weights
}

// Fewer held-out sentences than this would choose an epoch by chance, and are better trained on.
const smallestHoldout = 50

func newTraining(architecture encoder.Architecture, sentences []dataset.Sentence, options TrainOptions) (*training, error) {
	t := &training{TrainOptions: options, Settings: *architecture.Training(), architecture: architecture}
	t.identity = []any{architecture, sentences, options.Dev, options.Seed}
	if t.Progress == nil {
		t.Progress = func(Progress) {}
	}
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if t.Output != "" {
		if err := atomicfile.Check(t.Output); err != nil {
			return nil, err
		}
	}
	usable, err := labelled(sentences)
	if err != nil {
		return nil, err
	}
	if len(usable) < len(sentences) {
		t.say("sentences left out for want of labels: %d", len(sentences)-len(usable))
	}
	if t.Tags == nil {
		if t.Tags, err = dataset.TagSetOf(usable); err != nil {
			return nil, err
		}
	}
	if t.model, err = assemble(nil, t.Tags, tokenize.Persian, !t.Softmax && !t.AllowIllegal); err != nil {
		return nil, err
	}
	if t.Dev == nil && t.Holdout*float64(len(usable)) >= smallestHoldout {
		usable, t.Dev = dataset.Split(usable, t.Holdout, t.Seed)
	} else if shared := dataset.Overlap(usable, t.Dev); shared > 0 {
		t.say("%d of the %d development sentences also occur in the training data, which flatters their score", shared, len(t.Dev))
	}
	if t.Dev, err = labelled(t.Dev); err != nil {
		return nil, fmt.Errorf("development data: %w", err)
	}
	for _, s := range usable {
		if err := t.add(s, t.Tags); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *training) run(ctx context.Context) (_ *Recognizer, err error) {
	task := encoder.Task{Tags: t.Tags.Len(), Seed: t.Seed, Progress: t.Progress, CheckpointEvery: t.CheckpointEvery}
	if task.Sentences, err = normalize(t.model.form, t.words, 0); err != nil {
		return nil, err
	}
	for _, e := range t.examples {
		task.Labels = append(task.Labels, e.labels)
	}
	digest := sync.OnceValues(func() (string, error) { return loop.Identity(append(t.identity, t.model.tags)...) })
	if task.Kept, err = t.keptFile(digest); err != nil {
		return nil, err
	}
	trainer, err := t.architecture.Start(ctx, task)
	if err != nil {
		return nil, err
	}
	if closer, ok := trainer.(io.Closer); ok {
		defer func() { err = errors.Join(err, closer.Close()) }()
	}
	t.model.encoder = trainer

	run := new(loop.Run)
	if _, fitted := trainer.(*encoder.Fitted); !fitted {
		run, err = t.descend(ctx, trainer, digest)
	}
	return loop.Conclude(run, err, t.Output, func() (_ *Recognizer, err error) {
		if t.model.encoder, err = trainer.Finish(); err != nil {
			return nil, err
		}
		return t.model, t.model.temper(float32(cmp.Or(t.ScoreScale, 1)))
	}, task.Kept)
}

// startIsKnown reports whether the run's identity covers its first weights too.
func (t *training) startIsKnown() bool {
	derived, ok := t.architecture.(encoder.Derived)
	return ok && derived.Origin() != nil
}

// keptFile returns a name that only this run has, if it can tell one before it starts.
func (t *training) keptFile(digest func() (string, error)) (string, error) {
	if t.Output == "" || atomicfile.IsStream(t.Output) || !t.startIsKnown() {
		return "", nil
	}
	name, err := digest()
	return t.Output + "." + name + ".stage", err
}

// descend runs the loop over the encoder and the CRF.
func (t *training) descend(ctx context.Context, trainer encoder.Trainer, digest func() (string, error)) (_ *loop.Run, err error) {
	objective := newObjective(t)
	job := loop.Job{
		Settings: t.Settings, Seed: t.Seed, Progress: t.Progress,
		Parts:       []loop.Part{{Name: "encoder", Optimizer: trainer, Rate: t.Rate}, {Name: "crf", Optimizer: objective, Rate: t.CRFRate}},
		Batches:     loop.Shuffled(t.words, t.Settings, t.Seed),
		Checkpoints: loop.Checkpoints{Output: t.Output, Interval: t.CheckpointEvery, StartIsKnown: t.startIsKnown()},
		Learn:       func(step encoder.Step) (float64, error) { return objective.teach(trainer, step) },
	}
	if len(t.Dev) > 0 {
		job.Validate = func() (float64, string, error) {
			report, _, err := t.model.Evaluate(ctx, t.Dev, EvaluateOptions{})
			if err != nil {
				return 0, "", asDivergence(err)
			}
			return report.Phrase.F1, fmt.Sprintf("development F1 %.2f word, %.2f phrase", report.Word.F1, report.Phrase.F1), nil
		}
	}
	if t.Output != "" {
		if job.Identity, err = digest(); err != nil {
			return nil, err
		}
	}
	return loop.Train(ctx, job)
}

func asDivergence(err error) error {
	if errors.Is(err, crf.ErrScore) {
		return ErrDiverged
	}
	return err
}
