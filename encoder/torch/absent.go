//go:build !libtorch

package torch

import "persner/encoder"

// New returns the back end, or [encoder.ErrNoBackend] in a build without the libtorch tag.
func New(Options) (encoder.TrainingBackend, error) { return nil, encoder.ErrNoBackend }
