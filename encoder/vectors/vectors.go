package vectors

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"persner/encoder"
	"persner/internal/kernel"
	"persner/internal/textfile"
	"persner/tokenize"
)

// MaxDim is the length of the longest vector.
const MaxDim = 10_000

// Vectors give words a vector each. They never change, and are safe for concurrent use.
type Vectors struct {
	dim     int
	words   []string
	index   map[string]int32 // by normal form
	weights encoder.Weights  // wordTable and bucketTable, in float32 or int8
	ngrams  ngrams
}

const wordTable, bucketTable = "vectors", "buckets"

// New returns vectors with a row of values for each word. It keeps both slices.
func New(words []string, values []float32) (*Vectors, error) {
	if len(words) == 0 || len(values) == 0 || len(values)%len(words) != 0 || len(values)/len(words) > MaxDim {
		return nil, fmt.Errorf("vectors: %d values for %d words, want 1 to %d for each", len(values), len(words), MaxDim)
	}
	if i := slices.IndexFunc(words, func(word string) bool { return !isWord(word) }); i >= 0 {
		return nil, fmt.Errorf("vectors: word %d, %.40q, is empty or not one line of text", i+1, words[i])
	}
	if !finite(values) {
		return nil, fmt.Errorf("vectors: %w", errNotFinite)
	}
	return assemble(words, len(values)/len(words), values, nil, ngrams{}), nil
}

func isWord(word string) bool {
	return word != "" && len(word) <= maxWordBytes && textfile.IsText(word) && !strings.Contains(word, "\n")
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return x-x != 0 })
}

func assemble(words []string, dim int, values, buckets []float32, n ngrams) *Vectors {
	weights := encoder.Weights{wordTable: {Shape: []int{len(words), dim}, Floats: values}}
	if n.buckets > 0 {
		weights[bucketTable] = encoder.Tensor{Shape: []int{n.buckets, dim}, Floats: buckets}
	}
	return indexed(words, weights, n)
}

func indexed(words []string, weights encoder.Weights, n ngrams) *Vectors {
	v := &Vectors{weights[wordTable].Shape[1], words, make(map[string]int32, len(words)), weights, n}
	// Files list the commonest words first, so the first spelling is the best trained.
	for i, word := range slices.Backward(words) {
		v.index[tokenize.Persian.Apply(word)] = int32(i)
	}
	return v
}

// Dim returns the length of a vector.
func (v *Vectors) Dim() int { return v.dim }

// Len returns the number of words.
func (v *Vectors) Len() int { return len(v.words) }

// Words returns the words in their file's order and spelling. The caller must not change the slice.
func (v *Vectors) Words() []string { return v.words }

// HasSubwords reports whether words that are not listed get a vector from their character n-grams.
func (v *Vectors) HasSubwords() bool { return v.ngrams.buckets > 0 }

// Index returns the number of the first word that has the same normal form as word.
func (v *Vectors) Index(word string) (int, bool) {
	i, found := v.index[tokenize.Persian.Apply(word)]
	return int(i), found
}

// Row copies the vector of word number i to dst, which has room for Dim values.
func (v *Vectors) Row(dst []float32, i int) { v.weights.Row(dst, wordTable, i) }

// Lookup copies a word's vector to dst, which has room for Dim values. A word
// that is not listed gets the mean of its subwords' vectors. If there are none,
// it gets zeros and the result is false.
func (v *Vectors) Lookup(dst []float32, word string) bool {
	word = tokenize.Persian.Apply(word)
	if i, found := v.index[word]; found {
		v.Row(dst, int(i))
		return true
	}
	dst = dst[:v.dim]
	clear(dst)
	count := v.addSubwords(dst, word, 1)
	if count > 0 {
		kernel.Affine(dst, dst, 1/float32(count), 0)
	}
	return count > 0
}

// addSubwords adds scale times the vector of each of word's n-grams to dst, and counts them.
func (v *Vectors) addSubwords(dst []float32, word string, scale float32) (count int) {
	if !v.HasSubwords() {
		return 0
	}
	table := v.weights[bucketTable].Floats
	var row []float32
	if table == nil {
		row = make([]float32, v.dim)
	}
	for bucket := range v.ngrams.of(word) {
		if table == nil {
			v.weights.Row(row, bucketTable, bucket)
		} else {
			row = table[bucket*v.dim:][:v.dim]
		}
		kernel.AddScaled(dst, row, scale)
		count++
	}
	return count
}

// A Neighbour is a word and its cosine with another.
type Neighbour struct {
	Word   string  `json:"word"`
	Cosine float64 `json:"cosine"`
}

// Nearest returns the n other words whose vectors point most nearly as word's
// does, the nearest first. It returns none for a word without a vector.
func (v *Vectors) Nearest(word string, n int) []Neighbour {
	query, row := make([]float32, v.dim), make([]float32, v.dim)
	if !v.Lookup(query, word) || n < 1 {
		return nil
	}
	self, listed := v.Index(word)
	querySquares := float64(kernel.Dot(query, query))
	var best []Neighbour
	prune := func() {
		slices.SortStableFunc(best, func(a, b Neighbour) int { return cmp.Compare(b.Cosine, a.Cosine) })
		best = best[:min(n, len(best))]
	}
	for i, other := range v.words {
		v.Row(row, i)
		norms := math.Sqrt(querySquares * float64(kernel.Dot(row, row)))
		if listed && i == self || norms == 0 {
			continue
		}
		if best = append(best, Neighbour{other, float64(kernel.Dot(query, row)) / norms}); len(best)/8 > n {
			prune()
		}
	}
	prune()
	return best
}
