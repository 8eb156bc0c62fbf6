package ulmfit

// Truncated back-propagation through time. The text is dealt into rows, a step
// reads the next window of every row, and each layer's state is carried from one
// step to the next without its gradient.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"persner/encoder"
	"persner/encoder/internal/recurrent"
	"persner/internal/kernel"
	"persner/internal/loop"
)

type prediction struct {
	*Pretraining
	model        *LanguageModel
	network      encoder.TrainingNetwork
	text         stream
	rows, length int
	states       map[direction][][]float32
	carried      encoder.Parameters // holds the states, so that a checkpoint does
}

func newPrediction(p *Pretraining, m *LanguageModel, network encoder.TrainingNetwork, text stream) *prediction {
	pr := &prediction{Pretraining: p, model: m, network: network, text: text, states: map[direction][][]float32{}}
	pr.rows, pr.length = text.rows(p.BatchSize)
	for _, d := range directions {
		for i := range m.size.Layers {
			state := encoder.Zeros(2, pr.rows, m.size.width(i))
			pr.states[d] = append(pr.states[d], pr.carried.Add(d.layer(i), state, encoder.Rule{Frozen: true}).Values)
		}
	}
	return pr
}

func (pr *prediction) job(held stream, options RunOptions) loop.Job {
	job := loop.Job{
		Settings: pr.Settings, Seed: options.Seed, Progress: options.Progress,
		Parts:       []loop.Part{{Name: "model", Optimizer: pr.network, Rate: pr.Rate}, {Name: "state", Optimizer: &pr.carried}},
		Batches:     func(epoch int) [][]int { return windows(pr.length, pr.Window, options.Seed, epoch) },
		Learn:       pr.learn,
		Checkpoints: loop.Checkpoints{Output: options.Output, Interval: options.CheckpointEvery},
	}
	if len(held.ids) > 0 {
		job.Validate = func() (float64, string, error) {
			perplexities, err := newPrediction(pr.Pretraining, pr.model, pr.network, held).perplexities()
			return -math.Log(perplexities[0]) - math.Log(perplexities[1]), fmt.Sprintf("perplexity %.1f forward, %.1f backward", perplexities[0], perplexities[1]), err
		}
	}
	return job
}

// windows returns each step's start and end. Their lengths vary around steps, so that
// no piece is always the first. Every epoch has the same lengths, in another order.
func windows(length, steps int, seed uint64, epoch int) [][]int {
	var sizes []int
	for left := length; left > 0; left -= sizes[len(sizes)-1] {
		sizes = append(sizes, min(left, steps+(len(sizes)%3-1)*(steps/4)))
	}
	rand.New(rand.NewPCG(seed, uint64(epoch))).Shuffle(len(sizes), func(i, j int) { sizes[i], sizes[j] = sizes[j], sizes[i] })
	all, start := make([][]int, len(sizes)), 0
	for i, size := range sizes {
		all[i], start = []int{start, start + size}, start+size
	}
	return all
}

// pass returns the last layer's output before and after dropout, the logits, and the targets.
func (pr *prediction) pass(g encoder.Graph, d direction, start, end int) (raw, dropped, logits encoder.Value, targets []int32) {
	if start == 0 {
		for _, state := range pr.states[d] {
			clear(state)
		}
	}
	r := reading{direction: d, lengths: slices.Repeat([]int{end - start}, pr.rows), states: pr.states[d]}
	r.ids, targets = pr.text.window(d, pr.rows, pr.length, start, end)
	raw = pr.model.size.read(g, r, pr.Dropouts)[pr.model.size.Layers]
	dropped = g.Dropout(raw, pr.OutputDropout, recurrent.Groups(r.lengths))
	return raw, dropped, g.Linear(dropped, d.table(), encoder.Identity), targets
}

// learn returns the two directions' mean loss for a piece.
func (pr *prediction) learn(step encoder.Step) (loss float64, err error) {
	start, end := step.Batch[0], step.Batch[1]
	var earlier, later []int32
	for i := range pr.rows * (end - start) {
		if i%(end-start) > 0 {
			earlier, later = append(earlier, int32(i-1)), append(later, int32(i))
		}
	}
	err = pr.network.Learn(step, func(g encoder.TrainingGraph) error {
		for _, d := range directions {
			raw, dropped, logits, targets := pr.pass(g, d, start, end)
			loss += g.CrossEntropy(logits, targets) / 2
			g.Release(logits)
			g.Penalty(dropped, encoder.None, pr.AR)
			if len(later) > 0 {
				g.Penalty(g.Rows(raw, later), g.Rows(raw, earlier), pr.TAR)
			}
		}
		return nil
	})
	return loss, err
}

// perplexities are for a word, not a piece, so that vocabularies can be compared.
func (pr *prediction) perplexities() (perplexities [2]float64, err error) {
	var scores []float32
	for i, d := range directions {
		loss := 0.0
		for start := 0; start < pr.length && err == nil; start += pr.Window {
			err = pr.network.Run(func(g encoder.Graph) error {
				_, _, logits, targets := pr.pass(g, d, start, min(start+pr.Window, pr.length))
				scores = g.Read(scores[:0], logits)
				for row, target := range targets {
					scores := scores[row*pr.model.subwords.Len():][:pr.model.subwords.Len()]
					right := scores[target]
					loss += float64(kernel.Softmax(scores, 1) - right)
				}
				return nil
			})
		}
		perplexities[i] = math.Exp(loss / float64(pr.rows*pr.length) * float64(len(pr.text.ids)) / float64(pr.text.words))
	}
	return perplexities, err
}
