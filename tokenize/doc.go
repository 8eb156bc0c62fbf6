// Package tokenize turns Persian text into what a model reads, in three steps
// that can each be used alone.
//
// [Words] and [Split] find the words and sentences of running text. A word is
// always a slice of the caller's own string.
//
// A [Form] gives the many ways of typing a Persian word one spelling.
//
// [Subwords] cuts a word into the pieces of a pretrained transformer, with the
// ids that Hugging Face's tokenizers gives them.
package tokenize
