// Package crf is a linear-chain conditional random field over scores that the
// caller supplies, from a network, a table of features or anything else.
//
// A [Model] holds the transition scores between K tags and the start and end
// states. Together with one sentence's scores, a row of K for each word, it
// makes a [Lattice]: the distribution over that sentence's tag sequences, where
//
//	score(y) = T[start][y₀] + Σ scores[t][yₜ] + Σ T[yₜ₋₁][yₜ] + T[yₙ₋₁][end]
//	P(y)     = exp(score(y)) / Z
//
// The lattice decodes ([Lattice.Viterbi], [Lattice.NBest]), measures confidence
// ([Lattice.Marginals], [Lattice.SpanProbability], [Lattice.Entropy]) and gives
// the loss and gradient to train with ([Lattice.Loss], [Lattice.PartialLoss]).
// Every result is exact at any length. The package imports only the standard library.
package crf
