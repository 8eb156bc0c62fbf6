package vectors

// CBOW, skip-gram (Mikolov et al. 2013) and fastText (Bojanowski et al. 2017) are
// one model: the mean of some input rows must score a true word's output row
// above those of words drawn at random. Threads update the tables without locks.
//
// Waiting for rows costs more than the arithmetic. So a word's negatives are drawn
// ahead and serve its whole window (Ji et al. 2016), and input rows are read
// when their word comes into reach and written when it leaves.

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sync"

	"persner/internal/kernel"
)

type predictor struct {
	*training
	input, output table
	bags          [][]int32 // the input rows of each word
	keep          []uint32  // each word's chance to be kept, out of 2³²
	noise         aliasTable
}

func trainPredictor(t *training) (table, error) {
	subwords := t.subwords()
	p := &predictor{
		training: t, output: newTable(len(t.words), t.Dim),
		input: randomTable(t.random(0), len(t.words)+subwords.buckets, t.Dim, 1/float32(t.Dim)),
	}
	total, noise := 0, make([]float64, len(t.words))
	for _, count := range t.counts {
		total += count
	}
	for i, word := range t.words {
		bag := []int32{int32(i)}
		for bucket := range subwords.of(word) {
			bag = append(bag, int32(len(t.words)+bucket))
		}
		rarity := t.Sample * float64(total) / float64(t.counts[i])
		p.bags, p.keep = append(p.bags, bag), append(p.keep, uint32(min(math.Sqrt(rarity)+rarity, 1)*math.MaxUint32))
		noise[i] = math.Pow(float64(t.counts[i]), 0.75)
	}
	p.noise = newAliasTable(noise)

	workers := sync.Pool{New: func() any { return newWorker(p) }}
	steps := t.Epochs * len(t.chunks)
	done, shuffler := t.counter("training vectors", steps), t.random(1)
	for epoch := range t.Epochs {
		// A corpus is often one source after another, and the last would weigh most.
		order := shuffler.Perm(len(t.chunks))
		err := t.share(len(order), func(i int) {
			w, step := workers.Get().(*worker), epoch*len(order)+i
			defer workers.Put(w)
			w.rng.Seed(t.Seed, uint64(2+step))
			w.learnChunk(t.chunks[order[i]], 1-float64(step)/float64(steps), 1/float64(steps))
			done(0)
		})
		if err != nil {
			return table{}, err
		}
	}
	return p.input, nil
}

type worker struct {
	*predictor
	rng      rand.PCG
	rate     float32
	sentence []int32
	targets  []int32 // for each word of the sentence, itself and its negatives
	scores   []float32
	// hidden is a ring with the means of input rows, for the words in reach.
	// first has them as they were read.
	hidden, first table
}

func newWorker(p *predictor) *worker {
	ring := 1 << bits.Len(uint(2*p.Window))
	return &worker{predictor: p, scores: make([]float32, 1+p.Negative), hidden: newTable(ring, p.Dim), first: newTable(ring, p.Dim)}
}

// learnChunk lowers the rate in a straight line: left is the share of training still to do, and part the chunk's.
func (w *worker) learnChunk(chunk []int32, left, part float64) {
	for i, word := range chunk {
		if word != boundary {
			w.sample(word)
			continue
		}
		w.rate = float32(w.Rate * max(left-part*float64(i)/float64(len(chunk)), 1e-4))
		switch {
		case len(w.sentence) < 2:
		case w.Kind == CBOW:
			w.learnCBOW()
		default:
			w.learnSkipGram()
		}
		w.sentence, w.targets = w.sentence[:0], w.targets[:0]
	}
}

// sample adds a word and its negatives to the sentence, unless it is common and is skipped.
func (w *worker) sample(word int32) {
	if keep := w.keep[word]; keep != math.MaxUint32 && uint32(w.rng.Uint64()) >= keep {
		return
	}
	w.sentence, w.targets = append(w.sentence, word), append(w.targets, word)
	for range w.Negative {
		w.targets = append(w.targets, w.noise.draw(w.rng.Uint64()))
	}
}

// at returns the targets of word i and its window, which is often shorter than
// the longest. It asks memory for the rows that the next word adds.
func (w *worker) at(i int) (targets []int32, start, end int) {
	n := len(w.scores)
	for _, target := range w.targets[(i+1)*n : min((i+2)*n, len(w.targets))] {
		kernel.Prefetch(w.output.row(target))
	}
	if next := i + w.Window + 1; next < len(w.sentence) {
		for _, row := range w.bags[w.sentence[next]] {
			kernel.Prefetch(w.input.row(row))
		}
	}
	reach := 1 + int(w.rng.Uint64()>>32*uint64(w.Window)>>32)
	return w.targets[i*n:][:n], max(i-reach, 0), min(i+reach+1, len(w.sentence))
}

func (w *worker) learnCBOW() {
	context := make([]int32, 0, 32)
	for i := range w.sentence {
		targets, start, end := w.at(i)
		context = append(append(context[:0], w.sentence[start:i]...), w.sentence[i+1:end]...)
		w.gather(0, context)
		w.predict(w.hidden.row(0), targets)
		w.scatter(0, context)
	}
}

func (w *worker) learnSkipGram() {
	mask := int32(w.hidden.rows() - 1)
	for i := -w.Window; i < len(w.sentence)+w.Window; i++ {
		if entering := i + w.Window; entering < len(w.sentence) {
			w.gather(int32(entering)&mask, w.bags[w.sentence[entering]])
		}
		if i >= 0 && i < len(w.sentence) {
			targets, start, end := w.at(i)
			for j := start; j < end; j++ {
				if j != i {
					w.predict(w.hidden.row(int32(j)&mask), targets)
				}
			}
		}
		if leaving := i - w.Window; leaving >= 0 {
			w.scatter(int32(leaving)&mask, w.bags[w.sentence[leaving]])
		}
	}
}

// gather puts the mean of some input rows in a slot of the ring.
func (w *worker) gather(slot int32, rows []int32) {
	mean, share := w.first.row(slot), 1/float32(len(rows))
	kernel.Affine(mean, w.input.row(rows[0]), share, 0)
	for _, row := range rows[1:] {
		kernel.AddScaled(mean, w.input.row(row), share)
	}
	copy(w.hidden.row(slot), mean)
}

// scatter moves each of the rows as far as their mean has moved.
func (w *worker) scatter(slot int32, rows []int32) {
	moved := w.hidden.row(slot)
	kernel.AddScaled(moved, w.first.row(slot), -1)
	for _, row := range rows {
		kernel.AddScaled(w.input.row(row), moved, 1)
	}
}

// predict takes a step of logistic regression in which only the first target is true.
func (w *worker) predict(hidden []float32, targets []int32) {
	output, scores := &w.output, w.scores[:len(targets)]
	for i, target := range targets {
		scores[i] = kernel.Dot(hidden, output.row(target))
	}
	for i, target := range targets[1:] {
		if target != targets[0] {
			kernel.CrossAdd(hidden, output.row(target), -w.rate*sigmoid(scores[i+1]))
		}
	}
	kernel.CrossAdd(hidden, output.row(targets[0]), w.rate*(1-sigmoid(scores[0])))
}

const sigmoidSteps, sigmoidReach = 1024, 8

var sigmoids = func() (values [sigmoidSteps]float32) {
	for i := range values {
		values[i] = float32(1 / (1 + math.Exp(sigmoidReach-(float64(i)+0.5)*2*sigmoidReach/sigmoidSteps)))
	}
	return values
}()

func sigmoid(x float32) float32 {
	if i := uint(int((x + sigmoidReach) * (sigmoidSteps / (2 * sigmoidReach)))); i < sigmoidSteps {
		return sigmoids[i]
	}
	if x > 0 {
		return 1
	}
	return 0
}
