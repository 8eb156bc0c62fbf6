package vectors

// fastText's .bin: its settings, its dictionary, an input matrix with a row for
// each word and then each bucket, and an output matrix. A word's vector is the
// mean of its own row and its n-grams' rows.

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"persner/internal/kernel"
)

const fastTextMagic, fastTextVersion = 793712314, 12

type fastTextHeader struct {
	Magic, Version                                      uint32
	Dim, Window, Epochs, MinCount, Negative, WordNgrams int32
	Loss, Model, Buckets, MinN, MaxN, RateUpdate        int32
	Sample                                              float64
	Entries, Words, Labels                              int32
	Tokens, Pruned                                      int64
}

// An entryTail follows each word of the dictionary.
type entryTail struct {
	Count   int64
	IsLabel bool
}

type matrixHeader struct {
	Quantized  bool
	Rows, Cols int64
}

// Values of Loss and Model.
const negativeSampling, skipGramModel, supervisedModel = 2, 2, 3

var errQuantized = fmt.Errorf("%w: it is a quantised fastText model (.ftz); use the .bin or the .vec", errors.ErrUnsupported)

func (h *fastTextHeader) subwords() (ngrams, error) {
	switch {
	case h.Version != fastTextVersion && h.Version != fastTextVersion-1:
		return ngrams{}, fmt.Errorf("%w: version %d of fastText's format; use the .vec", errors.ErrUnsupported, h.Version)
	case h.Pruned >= 0:
		return ngrams{}, errQuantized
	case h.Entries < h.Words || h.Buckets < 0:
		return ngrams{}, malformed("it declares %d words among %d entries, and %d buckets", h.Words, h.Entries, h.Buckets)
	}
	var n ngrams
	err := header{int(h.Words), int(h.Dim)}.validate()
	// Classifiers of the earlier version ignored these settings.
	if h.Buckets > 0 && h.MaxN > 0 && h.MaxN >= h.MinN && (h.Version == fastTextVersion || h.Model != supervisedModel) {
		n = ngrams{int(h.MinN), int(h.MaxN), int(h.Buckets)}
		err = cmp.Or(err, n.validate())
	}
	if err != nil {
		return ngrams{}, malformed("%w", err)
	}
	return n, nil
}

func (r *reader) readFastText() (*Vectors, error) {
	var h fastTextHeader
	if err := binary.Read(r.in, binary.LittleEndian, &h); err != nil {
		return nil, err
	}
	n, err := h.subwords()
	if err != nil {
		return nil, err
	}
	words, err := r.readDictionary(int(h.Entries), min(int(h.Words), r.MaxWords))
	if err != nil {
		return nil, err
	}
	var m matrixHeader
	if err := binary.Read(r.in, binary.LittleEndian, &m); err != nil {
		return nil, err
	}
	if m.Quantized {
		return nil, errQuantized
	}
	if m.Rows != int64(h.Words)+int64(h.Buckets) || m.Cols != int64(h.Dim) {
		return nil, malformed("its matrix is %d by %d, for %d words, %d buckets and %d dimensions", m.Rows, m.Cols, h.Words, h.Buckets, h.Dim)
	}
	dim, total := int(h.Dim), len(words)+n.buckets
	values, err := r.readRows(len(words), dim, 0, total)
	for row := len(words); err == nil && row < int(h.Words) && n.buckets > 0; row++ {
		_, err = r.in.Discard(4 * dim)
		err = cmp.Or(err, r.ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	buckets, err := r.readRows(n.buckets, dim, len(words), total)
	if err != nil {
		return nil, err
	}
	compose(words, values, buckets, n)
	if !finite(values) {
		return nil, malformed("%w", errNotFinite)
	}
	for i, word := range words {
		words[i] = mend(word)
	}
	if r.NoSubwords {
		n = ngrams{}
	}
	return assemble(words, dim, values, buckets, n), nil
}

func (r *reader) readDictionary(entries, keep int) ([]string, error) {
	var words []string
	for range entries {
		word, err := r.readWord(0)
		if err == nil {
			_, err = r.in.Discard(binary.Size(entryTail{}))
		}
		if err := cmp.Or(err, r.ctx.Err()); err != nil {
			return nil, err
		}
		if len(words) < keep {
			words = append(words, word)
		}
	}
	return words, nil
}

// readRows reads a table that comes after done of the total rows.
func (r *reader) readRows(rows, dim, done, total int) (table []float32, err error) {
	for row := 0; row < rows && err == nil; row++ {
		table = extend(table, dim, rows*dim)
		err = cmp.Or(r.readRow(table[row*dim:]), r.tick(done+row, total))
	}
	return table, err
}

// compose turns each word's own row into its vector.
func compose(words []string, values, buckets []float32, n ngrams) {
	dim := len(values) / len(words)
	for i, word := range words {
		row, count := values[i*dim:][:dim], 1
		for bucket := range n.of(word) {
			kernel.AddScaled(row, buckets[bucket*dim:][:dim], 1)
			count++
		}
		kernel.Affine(row, row, 1/float32(count), 0)
	}
}

// writeFastText leaves the output matrix zero, and gives each word a count that only keeps the order.
func (v *Vectors) writeFastText(w *bufio.Writer) {
	put := func(value any) { _ = binary.Write(w, binary.LittleEndian, value) } // w remembers its error
	words, dim := int64(v.Len()), int64(v.dim)
	put(fastTextHeader{
		Magic: fastTextMagic, Version: fastTextVersion, Dim: int32(dim), Window: 5, Epochs: 5, MinCount: 1, Negative: 5, WordNgrams: 1,
		Loss: negativeSampling, Model: skipGramModel, RateUpdate: 100, Sample: 1e-4,
		Buckets: int32(v.ngrams.buckets), MinN: int32(v.ngrams.shortest), MaxN: int32(v.ngrams.longest),
		Entries: int32(words), Words: int32(words), Tokens: words * (words + 1) / 2, Pruned: -1,
	})
	for i, word := range v.words {
		_, _ = io.WriteString(w, word+"\x00")
		put(entryTail{Count: words - int64(i)})
	}
	put(matrixHeader{Rows: words + int64(v.ngrams.buckets), Cols: dim})
	row, own := make([]float32, dim), make([]float32, dim)
	for i, word := range v.words {
		clear(own)
		v.Row(row, i)
		kernel.AddScaled(own, row, float32(1+v.addSubwords(own, word, -1)))
		put(own)
	}
	for bucket := range v.ngrams.buckets {
		v.weights.Row(row, bucketTable, bucket)
		put(row)
	}
	put(matrixHeader{Rows: words, Cols: dim})
	clear(row)
	for range words {
		put(row)
	}
}
