// Package persner finds named entities in Persian text, and trains models that do.
//
// A [Recognizer] is an encoder, which scores each word's tags, and a CRF, which
// picks the best sequence. Get one from [Default], [Load] or [Train]:
//
//	rec, err := persner.Default()
//	entities, err := rec.Recognize(ctx, "سارا در شیراز است.")
//
// Every model runs in plain Go. Only training a neural network needs libtorch;
// see encoder/torch. The parts also serve alone: tokenize, dataset, crf and metrics.
package persner
