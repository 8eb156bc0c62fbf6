package baseline

// Multinomial naive Bayes is linear: a feature weighs
// log (count + α) / (the tag's total + α·features), and the prior joins the
// feature that every word has.

import (
	"math"
	"slices"

	"persner/internal/linear"
)

// bias is the feature that every word has.
const bias = 0

func fitBayes(p problem, alpha float64) *linear.Encoder {
	e := linear.NewEncoder(p.features, p.Tags)
	words, totals := make([]float64, p.Tags), make([]float64, p.Tags)
	// float32 stops counting at 2²⁴, so the counts are kept in its bits.
	for _, row := range p.known {
		tag, features := p.labels[row], p.matrix.Row(row)
		words[tag]++
		totals[tag] += float64(len(features))
		for _, feature := range features {
			count := &e.Weights(int(feature))[tag]
			*count = math.Float32frombits(math.Float32bits(*count) + 1)
		}
	}

	// Each row is less the weight of a count of zero for the commonest tag. That
	// changes no probability, and the small values lose less in int8.
	largest, smoothing := slices.Max(totals), alpha*float64(p.features.Len())
	unseen := make([]float32, p.Tags)
	for tag, total := range totals {
		if total > 0 { // a tag that never occurs must never beat the commonest
			unseen[tag] = float32(math.Log((largest + smoothing) / (total + smoothing)))
		}
	}
	gain := func(count uint32) float32 { return float32(math.Log1p(float64(count) / alpha)) }
	var gains [64]float32
	for count := range uint32(len(gains)) {
		gains[count] = gain(count)
	}
	for feature := range p.features.Len() {
		weights := e.Weights(feature)
		for tag, bits := range weights {
			if count := math.Float32bits(bits); count < uint32(len(gains)) {
				weights[tag] = unseen[tag] + gains[count]
			} else {
				weights[tag] = unseen[tag] + gain(count)
			}
		}
	}
	for tag, count := range words {
		e.Weights(bias)[tag] += float32(math.Log(max(count, 1e-6) / float64(len(p.known))))
	}
	return e
}
