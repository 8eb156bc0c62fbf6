package loop

import (
	"errors"
	"fmt"
)

// Conclude ends a run that Train returned with err: it has finish make the model,
// saves that to output unless output is empty, and then removes the checkpoint and the leftovers.
// After ErrDiverged the model is the last good one, if there is one, and comes with the error.
func Conclude[M interface{ Save(path string) error }](run *Run, err error, output string, finish func() (M, error), leftovers ...string) (model M, _ error) {
	diverged := err
	if errors.Is(err, ErrDiverged) && run.HasGoodEpoch() {
		if output != "" {
			output += ".last-good" // a failed run must not replace a good model
			diverged = fmt.Errorf("%w; the last good model is in %s", err, output)
		}
	} else if err != nil {
		return model, err
	}
	finished, err := finish()
	if err != nil {
		return model, err
	}
	if output != "" {
		if err := finished.Save(output); err != nil {
			return finished, err
		}
	}
	return finished, errors.Join(diverged, discard(append(leftovers, run.file)))
}
