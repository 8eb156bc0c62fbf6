// Package active chooses which text is worth labelling.
//
// A [Strategy] rates a sentence by what a model makes of it, and [Select] streams
// over a [Pool] to pick the next batch. A [Loop] repeats that with a [Learner] and
// an [Oracle], and [Simulate] runs loops on corpora whose labels are known, to
// compare strategies. Any of these can be your own, and any encoder serves.
//
// A pool holds no labels, so no strategy can read one.
package active
