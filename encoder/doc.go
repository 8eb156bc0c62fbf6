// Package encoder defines what turns words into tag scores, and what trains it.
//
// An [Encoder] scores. An [Architecture] starts a [Trainer], which persner.Train
// drives to get one. To bring your own, implement those; [Parameters] does the
// optimiser's half of a Trainer. The packages below this one hold the built-in encoders.
//
// A neural encoder describes its network once, as calls on a [Graph]. A [Backend]
// carries them out: encoder/torch trains with libtorch, and encoder/cpu infers in plain Go.
package encoder
