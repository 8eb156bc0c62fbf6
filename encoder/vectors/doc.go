// Package vectors reads, writes and trains word vectors.
//
// It reads the files of word2vec, GloVe and fastText, and trains five kinds:
// CBOW, skip-gram, fastText, GloVe and HPCA. Words are looked up in the Persian
// normal form, so it does not matter how a file or a caller spells yeh and kaf.
package vectors
