package vectors

// GloVe (Pennington et al. 2014) fits w·c + b + b′ to the logarithm of each
// co-occurrence count, by weighted least squares and AdaGrad. A word's vector is w + c.
//
// The pairs lie in a grid of blocks. The blocks of a diagonal share no word and no
// context, so threads take them at once, and the result does not depend on how many there are.

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"persner/internal/kernel"
)

const (
	gridSide = 32
	// Counts above fullWeight weigh alike. The paper's 100 is for billions of words.
	fullWeight = 10
	// The gradient is clipped, or the large first misses of common pairs would throw the vectors out.
	steepest = 2
)

type pair struct {
	word, context    int32
	logCount, weight float32
}

// A side is the parameters of the words or of the contexts, with their summed squared gradients.
type side struct {
	rows, squares table
	biases        []bias
}

type bias struct {
	value, squares float32
	_              [56]byte // keeps threads off each other's cache lines
}

func (t *training) newSide(stream int) side {
	s := side{randomTable(t.random(stream), len(t.words), t.Dim, 0.5/float32(t.Dim)), newTable(len(t.words), t.Dim), make([]bias, len(t.words))}
	kernel.Affine(s.squares.values, s.squares.values, 0, 1)
	for i := range s.biases {
		s.biases[i].squares = 1
	}
	return s
}

func (b *bias) descend(gradient, rate float32) {
	b.value -= rate * gradient / float32(math.Sqrt(float64(b.squares)))
	b.squares += rate * gradient * rate * gradient
}

func trainGloVe(t *training) (table, error) {
	grid, pairs, err := t.pairGrid()
	if err != nil {
		return table{}, err
	}
	words, contexts := t.newSide(0), t.newSide(1)
	done, shuffler := t.counter("training vectors", t.Epochs*gridSide), t.random(2)
	var losses [gridSide * gridSide]float64
	for range t.Epochs {
		for _, diagonal := range shuffler.Perm(gridSide) {
			err := t.share(gridSide, func(i int) {
				block := i*gridSide + (i+diagonal)%gridSide
				losses[block] = fitPairs(grid[block], words, contexts, float32(t.Rate))
			})
			if err != nil {
				return table{}, err
			}
			done(floats.Sum(losses[:]) / float64(max(pairs, 1)))
		}
	}
	kernel.AddScaled(words.rows.values, contexts.rows.values, 1)
	return words.rows, nil
}

func (t *training) pairGrid() (grid [][]pair, pairs int, err error) {
	rows, err := t.cooccurrences(len(t.words))
	if err != nil {
		return nil, 0, err
	}
	grid = make([][]pair, gridSide*gridSide)
	for _, row := range rows {
		pairs += len(row)
	}
	return grid, pairs, t.share(gridSide, func(band int) {
		blocks := grid[band*gridSide:][:gridSide]
		for word := band; word < len(rows); word += gridSide {
			for _, c := range rows[word] {
				count, block := float64(c.count), &blocks[c.context%gridSide]
				*block = append(*block, pair{int32(word), c.context, float32(math.Log(count)), float32(math.Pow(min(count/fullWeight, 1), 0.75))})
			}
			rows[word] = nil
		}
		rng := t.random(3 + band)
		for _, block := range blocks {
			rng.Shuffle(len(block), func(i, j int) { block[i], block[j] = block[j], block[i] })
		}
	})
}

func fitPairs(pairs []pair, words, contexts side, rate float32) (loss float64) {
	for _, p := range pairs {
		w, c := words.rows.row(p.word), contexts.rows.row(p.context)
		wordBias, contextBias := &words.biases[p.word], &contexts.biases[p.context]
		miss := kernel.Dot(w, c) + wordBias.value + contextBias.value - p.logCount
		gradient := min(max(p.weight*miss, -steepest), steepest)
		loss += float64(p.weight * miss * miss / 2)
		kernel.AdaGradPair(w, c, words.squares.row(p.word), contexts.squares.row(p.context), -rate*gradient)
		wordBias.descend(gradient, rate)
		contextBias.descend(gradient, rate)
	}
	return loss
}
