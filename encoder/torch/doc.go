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
// With glibc, using the back end sets malloc, for the whole process, to keep up to 1 GB that was freed.
package torch
