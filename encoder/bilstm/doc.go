// Package bilstm is the BiLSTM encoder: word vectors, frozen or tuned, and a
// small BiLSTM over each word's characters (Lample et al. 2016).
//
// Training takes the back end of encoder/torch; the trained model runs on encoder/cpu without it.
package bilstm
