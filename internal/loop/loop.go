// Package loop is the one training loop: the order of the data, the schedule,
// clipping, the best epoch and checkpoints, for taggers and language models alike.
package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"persner/encoder"
)

// ErrDiverged is a loss or a gradient that is not a number.
var ErrDiverged = errors.New("training diverged: the loss is not a finite number; try a lower rate")

// A Part is weights with a rate of their own.
type Part struct {
	Name string
	encoder.Optimizer
	Rate float64
}

// A Job is something to train.
type Job struct {
	encoder.Settings
	Seed  uint64
	Parts []Part
	// Batches returns an epoch's batches, as many for every epoch.
	Batches func(epoch int) [][]int
	// Learn computes one step's gradient, and returns the loss.
	Learn func(encoder.Step) (float64, error)
	// Validate, unless nil, scores the weights, higher being better, and says so in words.
	Validate func() (score float64, summary string, err error)
	Progress func(encoder.Progress)
	Checkpoints
}

// A position is how far a run has come.
type position struct {
	Step      int     `json:"step"`
	Finished  int     `json:"epochs"` // epochs, with their validation
	EpochLoss float64 `json:"epoch_loss"`
	BestEpoch int     `json:"best_epoch"`
	BestScore float64 `json:"best_score"`
}

// A Run is a Job under way.
type Run struct {
	Job
	position
	perEpoch, epochs int
	best             encoder.Weights // the best epoch's, unless they are the current ones
	file             string
	saved            time.Time
}

// Train runs the job, from its checkpoint if it has one, and leaves the best
// epoch's weights in the parts. It does that after ErrDiverged too, if HasGoodEpoch.
func Train(ctx context.Context, job Job) (*Run, error) {
	r := &Run{Job: job, perEpoch: len(job.Batches(0)), saved: time.Now()}
	r.epochs = cmp.Or(job.Epochs, max(job.UsualEpochs, min(job.MinSteps/r.perEpoch, 10*job.UsualEpochs)))
	if err := r.resume(); err != nil {
		return r, err
	}
	err := r.train(ctx)
	switch {
	case err != nil && ctx.Err() != nil:
		return r, errors.Join(ctx.Err(), r.save())
	case errors.Is(err, ErrDiverged):
		err = fmt.Errorf("step %d: %w", r.Step+1, err)
	case err != nil || r.BestEpoch == r.epochs:
		return r, err
	}
	if r.HasGoodEpoch() {
		r.say("keeping epoch %d", r.BestEpoch)
		err = errors.Join(err, r.restore(r.best))
	}
	return r, err
}

// HasGoodEpoch reports whether an epoch has ended with sound weights.
func (r *Run) HasGoodEpoch() bool { return r.BestEpoch > 0 }

func (r *Run) say(format string, args ...any) {
	r.Progress(encoder.Progress{Message: fmt.Sprintf(format, args...)})
}

func (r *Run) train(ctx context.Context) error {
	for r.Finished < r.epochs {
		epoch := r.Finished
		for _, batch := range r.Batches(epoch)[r.Step-epoch*r.perEpoch:] {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.step(batch); err != nil {
				return err
			}
			if err := r.saveIfDue(); err != nil {
				return err
			}
		}
		if err := r.endEpoch(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) step(batch []int) error {
	total := r.epochs * r.perEpoch
	loss, err := r.Learn(encoder.Step{Batch: batch, Seed: r.Seed<<32 ^ r.Seed>>32 + uint64(r.Step), Progress: float64(r.Step) / float64(total)})
	if err != nil {
		return err
	}
	squares := 0.0
	for _, part := range r.Parts {
		sum, err := part.GradientSquares()
		if err != nil {
			return err
		}
		squares += sum
	}
	if !isFinite(loss + squares) {
		return ErrDiverged
	}
	update := encoder.Update{WeightDecay: r.WeightDecay, Scale: 1}
	if norm := math.Sqrt(squares); r.Clip > 0 && norm > r.Clip {
		update.Scale = r.Clip / norm
	}
	for _, part := range r.Parts {
		update.Rate = part.Rate * schedule(r.Step, total, r.Warmup)
		if err := part.Update(update); err != nil {
			return err
		}
	}
	r.Step++
	r.EpochLoss += loss
	r.Progress(encoder.Progress{
		Stage: "training", Done: int64(r.Step), Total: int64(total),
		Loss: r.EpochLoss / float64(r.Step-r.Finished*r.perEpoch),
	})
	return nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// schedule returns the share of the highest rate that a step gets. It is never quite zero.
func schedule(step, total int, warmup float64) float64 {
	rising := int(warmup * float64(total))
	if step < rising {
		return float64(step+1) / float64(rising)
	}
	return float64(total-step) / float64(total-rising)
}

func (r *Run) endEpoch() error {
	epoch := r.Finished + 1
	score, summary := float64(epoch), "" // without validation the latest is the best
	if r.Validate != nil {
		var err error
		if score, summary, err = r.Validate(); err != nil {
			return err
		}
		if !isFinite(score) {
			return ErrDiverged
		}
		summary = ", " + summary
	}
	if mostLines := 20; (r.epochs-epoch)%(1+(r.epochs-1)/mostLines) == 0 {
		r.say("epoch %d of %d: loss %.4f%s", epoch, r.epochs, r.EpochLoss/float64(r.perEpoch), summary)
	}
	if !r.HasGoodEpoch() || score >= r.BestScore {
		if err := r.keepAsBest(epoch); err != nil {
			return err
		}
		r.BestEpoch, r.BestScore = epoch, score
	}
	r.Finished, r.EpochLoss = epoch, 0
	return nil
}

func (r *Run) keepAsBest(epoch int) error {
	state, err := r.state()
	if err != nil {
		return err
	}
	for name, t := range state {
		if _, own, _ := strings.Cut(name, "/"); strings.HasPrefix(own, encoder.MomentPrefix) {
			delete(state, name)
		} else if !finite(t.Floats) {
			return ErrDiverged
		}
	}
	if epoch == r.epochs {
		return nil
	}
	for name, t := range state {
		state[name] = encoder.Tensor{Shape: t.Shape, Floats: append(r.best[name].Floats[:0], t.Floats...), Bytes: slices.Clone(t.Bytes)}
	}
	r.best = state
	return nil
}
