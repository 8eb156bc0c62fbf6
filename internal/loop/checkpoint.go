package loop

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"persner/encoder"
	"persner/internal/atomicfile"
	"persner/internal/kernel"
	"persner/internal/modelfile"
)

// Checkpoints say where and how often a run saves itself.
type Checkpoints struct {
	// Output is the file that the run is to produce; empty, or a stream, for no checkpoints.
	// The checkpoint lies beside it, under a name made from Identity and the
	// first weights, so another run neither takes it nor overwrites it.
	Output   string
	Identity string // of the data and the settings
	// StartIsKnown leaves the first weights out of the name. They may come from
	// an earlier stage of training, which a GPU does not repeat to the last bit.
	StartIsKnown bool
	Interval     time.Duration // 0 is defaultInterval
}

const (
	checkpointKind   = "training checkpoint"
	checkpointSuffix = ".checkpoint"
	bestPrefix       = "best/"
	defaultInterval  = 30 * time.Second
)

// Identity digests values by their types, their JSON and any weights that they derive from.
func Identity(values ...any) (string, error) {
	digest := sha256.New()
	for _, value := range values {
		fmt.Fprintf(digest, "%T", value)
		if err := json.NewEncoder(digest).Encode(value); err != nil {
			return "", fmt.Errorf("describing the run: %w", err)
		}
		if derived, ok := value.(encoder.Derived); ok {
			if err := modelfile.Write(digest, modelfile.File{Kind: "origin", Weights: derived.Origin()}); err != nil {
				return "", fmt.Errorf("describing the run: %w", err)
			}
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8]), nil
}

// state returns every part's state, each name after its part's.
func (r *Run) state() (encoder.Weights, error) {
	all := encoder.Weights{}
	for _, part := range r.Parts {
		state, err := part.State()
		if err != nil {
			return nil, err
		}
		nest(all, part.Name+"/", state)
	}
	return all, nil
}

func (r *Run) restore(state encoder.Weights) error {
	for _, part := range r.Parts {
		if err := part.Restore(under(state, part.Name+"/")); err != nil {
			return err
		}
	}
	return nil
}

func nest(dst encoder.Weights, prefix string, weights encoder.Weights) {
	for name, t := range weights {
		dst[prefix+name] = t
	}
}

func under(weights encoder.Weights, prefix string) encoder.Weights {
	found := encoder.Weights{}
	for name, t := range weights {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			found[rest] = t
		}
	}
	return found
}

func finite(values []float32) bool {
	return math.Abs(float64(kernel.Dot(values, values))) <= math.MaxFloat32
}

func (r *Run) resume() error {
	if r.Output == "" || atomicfile.IsStream(r.Output) {
		return nil
	}
	state, err := r.state()
	if err != nil {
		return err
	}
	digest := sha256.New()
	for name := range state {
		if r.StartIsKnown || strings.Contains(name, encoder.MomentPrefix) {
			delete(state, name)
		}
	}
	if err := modelfile.Write(digest, modelfile.File{Kind: r.Identity, Weights: state}); err != nil {
		return err
	}
	r.file = fmt.Sprintf("%s.%x%s", r.Output, digest.Sum(nil)[:8], checkpointSuffix)
	r.mentionOthers()

	file, err := modelfile.Open(r.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = errors.Join(json.Unmarshal(file.Meta, &r.position), r.restore(file.Weights))
	}
	if done := r.Finished * r.perEpoch; err == nil && (done < 0 || r.Step < done || r.Step > done+r.perEpoch) {
		err = modelfile.ErrCorrupt
	}
	if err != nil {
		return fmt.Errorf("resuming from %s: %w; delete it to start again", r.file, err)
	}
	r.best = under(file.Weights, bestPrefix)
	// The rest of the file is garbage now, in memory that libtorch cannot take while Go holds it.
	debug.FreeOSMemory()
	r.say("resuming at step %d from %s", r.Step, r.file)
	return nil
}

func (r *Run) mentionOthers() {
	folder, output := filepath.Split(r.Output)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a courtesy, which may fail
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, output+".") && strings.HasSuffix(name, checkpointSuffix) && folder+name != r.file {
			r.say("%s is from other data or settings, and is left as it is", folder+name)
		}
	}
}

// saveIfDue spends at most about a hundredth of the time on saving, unless told an interval.
func (r *Run) saveIfDue() error {
	start := time.Now()
	if r.file == "" || start.Sub(r.saved) < cmp.Or(r.Interval, defaultInterval) {
		return nil
	}
	err := r.save()
	if r.saved = time.Now(); r.Interval == 0 {
		r.saved = r.saved.Add(min(100*r.saved.Sub(start), 15*time.Minute))
	}
	return err
}

func (r *Run) save() error {
	if r.file == "" || r.Step == 0 {
		return nil
	}
	state, err := r.state()
	if err != nil {
		return err
	}
	nest(state, bestPrefix, r.best)
	meta, err := json.Marshal(r.position)
	if err != nil {
		return err
	}
	return modelfile.Save(r.file, modelfile.File{Kind: checkpointKind, Meta: meta, Weights: state})
}

// discard removes the files that a run kept, once its result is safe.
func discard(files []string) error {
	for _, file := range files {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
