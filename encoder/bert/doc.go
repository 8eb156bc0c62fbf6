// Package bert is the transformer encoder: BERT, RoBERTa, XLM-R or DistilBERT,
// with a linear layer on each word's first piece, or its first and last.
//
// [New] fine-tunes a Hugging Face checkpoint, [Paper] does so with the settings of
// BERT-PersNER, and [Student] is a small model to distil into. Training takes the
// back end of encoder/torch; the trained model runs on encoder/cpu without it.
package bert
