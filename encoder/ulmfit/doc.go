// Package ulmfit is the encoder of PUNER: ULMFiT (Howard and Ruder 2018) over the
// AWD-LSTM (Merity et al. 2017), in three stages.
//
//  1. [Pretrain] trains a forward and a backward [LanguageModel] on raw text.
//  2. [Architecture] tunes both on the text of the labelled sentences,
//  3. and then trains them as a tagger, thawing a layer at a time.
//
// Training takes the back end of encoder/torch; the trained tagger runs on encoder/cpu without it.
package ulmfit
