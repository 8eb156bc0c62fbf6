package vectors

import (
	"fmt"
	"strings"

	"persner/encoder"
)

const wordsTensor, ngramsTensor = "words", "ngrams"

// Weights returns the vectors as tensors for a model file, each name after
// prefix. They share v's memory. The matrices may go through
// [encoder.Weights.Quantize]: "vectors", with a row for each word, and
// "buckets", with the subwords' rows.
func (v *Vectors) Weights(prefix string) encoder.Weights {
	weights := encoder.Weights{prefix + wordsTensor: encoder.Blob([]byte(strings.Join(v.words, "\n")))}
	for name, tensor := range v.weights {
		weights[prefix+name] = tensor
	}
	if v.HasSubwords() {
		weights[prefix+ngramsTensor] = encoder.Blob([]byte{byte(v.ngrams.shortest), byte(v.ngrams.longest)})
	}
	return weights
}

// FromWeights undoes [Vectors.Weights], and ignores other tensors. It shares
// the matrices' memory, and those in int8 stay so.
func FromWeights(weights encoder.Weights, prefix string) (*Vectors, error) {
	words := strings.Split(string(weights[prefix+wordsTensor].Bytes), "\n")
	shape := weights[prefix+wordTable].Shape
	if len(shape) != 2 || shape[1] > MaxDim {
		return nil, fmt.Errorf("the tensor %s has the shape %v, want a row for each word", prefix+wordTable, shape)
	}
	shapes := encoder.Shapes{prefix + wordTable: {len(words), shape[1]}}
	var n ngrams
	if lengths, found := weights[prefix+ngramsTensor]; found {
		if buckets := weights[prefix+bucketTable].Shape; len(lengths.Bytes) == 2 && len(buckets) == 2 {
			n = ngrams{int(lengths.Bytes[0]), int(lengths.Bytes[1]), buckets[0]}
		}
		if err := n.validate(); err != nil {
			return nil, err
		}
		shapes[prefix+bucketTable] = []int{n.buckets, shape[1]}
	}
	if err := weights.Check(shapes); err != nil {
		return nil, err
	}
	own := encoder.Weights{}
	for name := range shapes {
		short := strings.TrimPrefix(name, prefix)
		if own[short] = weights[name]; own[short].Int8 != nil {
			own[short+encoder.ScaleSuffix] = weights[name+encoder.ScaleSuffix]
		}
	}
	return indexed(words, own, n), nil
}
