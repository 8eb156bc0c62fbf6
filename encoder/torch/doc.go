// Package torch is the back end that trains, with libtorch 2.1 through gotch, on
// the CPU or on CUDA. Build with it like this, from any module:
//
//	eval "$(path/to/persner/scripts/libtorch.sh)"
//	go build -tags libtorch
//
// Without the tag the package still compiles, and New says what to run.
//
// Products are in bfloat16 where the hardware has it, and the weights that
// AdamW updates stay in float32. Sentences are packed end to end, and
// only attention and LSTMs pad them.
//
// With glibc, using the back end sets malloc, for the whole process, to keep what was freed.
// That goes back to the system once a minute in training, and when a network is closed.
package torch
