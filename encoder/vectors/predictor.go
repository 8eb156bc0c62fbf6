package vectors

// CBOW, skip-gram (Mikolov et al. 2013) and fastText (Bojanowski et al. 2017) are
// one model: the mean of some input rows must score a true word's output row
// above those of words drawn at random. Threads update the tables without locks.

import (
	"math"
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
	rng                    rand.PCG
	rate                   float32
	hidden, gradient, sum  []float32
	scores                 []float32
	sentence, bag, targets []int32
}

func newWorker(p *predictor) *worker {
	scratch := newTable(3, p.Dim)
	return &worker{
		predictor: p, hidden: scratch.row(0), gradient: scratch.row(1), sum: scratch.row(2),
		scores: make([]float32, 1+p.Negative), targets: make([]int32, 1+p.Negative),
	}
}

// learnChunk lowers the rate in a straight line: left is the share of training still to do, and part the chunk's.
func (w *worker) learnChunk(chunk []int32, left, part float64) {
	for i, word := range chunk {
		if word == boundary {
			w.rate = float32(w.Rate * max(left-part*float64(i)/float64(len(chunk)), 1e-4))
			w.learnSentence()
			w.sentence = w.sentence[:0]
		} else if keep := w.keep[word]; keep == math.MaxUint32 || uint32(w.rng.Uint64()) < keep {
			w.sentence = append(w.sentence, word)
		}
	}
}

func (w *worker) learnSentence() {
	if len(w.sentence) < 2 {
		return
	}
	for i, word := range w.sentence {
		reach := 1 + int(w.rng.Uint64()>>32*uint64(w.Window)>>32)
		w.bag = append(w.bag[:0], w.sentence[max(i-reach, 0):i]...)
		w.bag = append(w.bag, w.sentence[i+1:min(i+1+reach, len(w.sentence))]...)
		if w.Kind == CBOW {
			w.learn(w.bag, w.sentence[i:i+1])
		} else {
			w.learn(w.bags[word], w.bag)
		}
	}
}

// learn teaches the mean of the input rows to predict each word in turn. Every
// row moves as their mean does, so they are read once and written once.
func (w *worker) learn(rows, words []int32) {
	share := 1 / float32(len(rows))
	kernel.Affine(w.hidden, w.input.row(rows[0]), share, 0)
	for _, row := range rows[1:] {
		kernel.AddScaled(w.hidden, w.input.row(row), share)
	}
	clear(w.sum)
	for _, word := range words {
		w.predict(word)
		kernel.AddScaled(w.hidden, w.gradient, 1)
		kernel.AddScaled(w.sum, w.gradient, 1)
	}
	for _, row := range rows {
		kernel.AddScaled(w.input.row(row), w.sum, 1)
	}
}

// predict updates the output rows, and leaves the hidden vector's step in gradient.
func (w *worker) predict(word int32) {
	targets := append(w.targets[:0], word)
	for range w.Negative {
		if other := w.noise.draw(w.rng.Uint64()); other != word {
			targets = append(targets, other)
		}
	}
	// All the scores come first, so that the rows are fetched from memory together.
	scores := w.scores[:len(targets)]
	for i, target := range targets {
		scores[i] = kernel.Dot(w.hidden, w.output.row(target))
	}
	clear(w.gradient)
	label := float32(1)
	for i, target := range targets {
		kernel.CrossAdd(w.gradient, w.output.row(target), w.hidden, w.rate*(label-sigmoid(scores[i])))
		label = 0
	}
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
