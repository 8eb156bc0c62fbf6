package vectors

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"sync"

	"persner/encoder"
	"persner/internal/kernel"
	"persner/internal/parallel"
)

// ErrTooLittleText is a text in which fewer than two words reach MinCount.
var ErrTooLittleText = errors.New("too little text")

// A trainer returns the words' rows and, for fastText, the buckets' after them.
var trainers = map[Kind]func(*training) (table, error){
	CBOW: trainPredictor, SkipGram: trainPredictor, FastText: trainPredictor, GloVe: trainGloVe, HPCA: trainHPCA,
}

// Train learns vectors for the normal forms of the sentences' words, and lists
// the commonest first. It loops over the sentences once, and holds them in four
// bytes a word.
func Train(ctx context.Context, sentences iter.Seq2[[]string, error], options Options) (*Vectors, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	t := &training{Options: options, ctx: ctx}
	if err := t.readCorpus(sentences); err != nil {
		return nil, err
	}
	rows, err := trainers[t.Kind](t)
	if err != nil {
		return nil, err
	}
	values := rows.pack()
	values, buckets := values[:len(t.words)*t.Dim], values[len(t.words)*t.Dim:]
	compose(t.words, values, buckets, t.subwords())
	if !finite(values) {
		return nil, fmt.Errorf("training diverged; use a rate below %g", t.Rate)
	}
	return assemble(t.words, t.Dim, values, buckets, t.subwords()), nil
}

// A training is one call of Train.
type training struct {
	Options
	corpus
	ctx context.Context
}

// random returns one of the seed's independent streams.
func (t *training) random(stream int) *rand.Rand {
	return rand.New(rand.NewPCG(t.Seed, uint64(stream)))
}

// share does n pieces of work on the threads, and starts none after a cancellation.
func (t *training) share(n int, work func(i int)) error {
	parallel.For(t.Threads, n, func(i int) {
		if t.ctx.Err() == nil {
			work(i)
		}
	})
	return t.ctx.Err()
}

// counter returns a function that any thread calls after each of total steps.
func (t *training) counter(stage string, total int) func(loss float64) {
	var lock sync.Mutex
	report := encoder.Progress{Stage: stage, Total: int64(total)}
	return func(loss float64) {
		lock.Lock()
		defer lock.Unlock()
		report.Done, report.Loss = report.Done+1, loss
		t.Progress(report)
	}
}

// A table has rows that are padded with zeros to whole SIMD vectors.
type table struct {
	values     []float32
	dim, width int
}

func newTable(rows, dim int) table {
	width := kernel.Aligned(dim)
	return table{kernel.Floats(rows * width), dim, width}
}

// randomTable has values within ±limit.
func randomTable(rng *rand.Rand, rows, dim int, limit float32) table {
	t := newTable(rows, dim)
	for i := range int32(rows) {
		for j, row := 0, t.row(i); j < dim; j++ {
			row[j] = limit * (2*rng.Float32() - 1)
		}
	}
	return t
}

func (t *table) rows() int { return len(t.values) / t.width }

func (t *table) row(i int32) []float32 { return t.values[int(i)*t.width:][:t.width] }

// pack removes the padding in place, which ends the table's use.
func (t *table) pack() []float32 {
	for i := range t.rows() {
		copy(t.values[i*t.dim:], t.row(int32(i))[:t.dim])
	}
	return t.values[:t.rows()*t.dim]
}
