package bert

import (
	"math/rand/v2"
	"slices"

	"persner/encoder"
)

type trainer struct {
	transformer
	encoder.TrainingNetwork
	runner               encoder.Backend
	sentences            [][]string
	dropout, wordDropout float64
	adversarial          float64

	pack     pack
	sentence sentence
	nudge    []float32
}

// Divide implements [encoder.Divider]. No part is less than a sentence.
func (t *trainer) Divide(batch []int) (parts [][]int) {
	start, kept := 0, 0
	for at, i := range batch {
		t.pack.reset()
		t.add(t.sentences[i])
		more := t.activations(&t.pack)
		if at > start && kept+more > t.Room() {
			parts, start, kept = append(parts, batch[start:at]), at, 0
		}
		kept += more
	}
	return append(parts, batch[start:])
}

func (t *trainer) add(words []string) {
	t.sentence.cut(&t.model, words)
	for w := range t.sentence.windows(t.Window) {
		t.pack.add(&t.model, &t.sentence, w)
	}
}

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	t.pack.reset()
	rng := rand.New(rand.NewPCG(step.Seed, 1))
	for _, i := range step.Batch {
		words := slices.Clone(t.sentences[i])
		for j := range words {
			if rng.Float64() < t.wordDropout {
				words[j] = "" // it has no pieces, so it gets the unknown one
			}
		}
		t.add(words)
	}
	if len(step.Batch) == 1 && len(t.pack.lengths) > 1 && t.activations(&t.pack) > t.Room() {
		return t.learnByWindow(step, loss)
	}
	if t.adversarial > 0 {
		return t.learnAdversarially(step, loss)
	}
	return t.TrainingNetwork.Learn(step, func(g encoder.TrainingGraph) error {
		return encoder.Backpropagate(g, t.scores(g, &t.pack, t.dropout), loss)
	})
}

// learnByWindow keeps one window's activations at a time. The CRF's loss needs
// the whole sentence's scores first, so each window is read twice.
func (t *trainer) learnByWindow(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	var scores []float32
	err := t.eachWindow(step, func(g encoder.TrainingGraph, x encoder.Value, _ window) { scores = g.Read(scores, x) })
	if err != nil {
		return err
	}
	gradient, err := loss(scores)
	if err != nil {
		return err
	}
	return t.eachWindow(step, func(g encoder.TrainingGraph, x encoder.Value, w window) {
		g.Gradient(x, gradient[w.first*t.Outputs:w.last*t.Outputs])
	})
}

// eachWindow scores the last sentence added, with the same dropout on every call.
func (t *trainer) eachWindow(step encoder.Step, use func(g encoder.TrainingGraph, scores encoder.Value, w window)) error {
	seeds := rand.NewPCG(step.Seed, 2)
	for w := range t.sentence.windows(t.Window) {
		t.pack.reset()
		t.pack.add(&t.model, &t.sentence, w)
		step.Seed = seeds.Uint64()
		err := t.TrainingNetwork.Learn(step, func(g encoder.TrainingGraph) error {
			use(g, t.scores(g, &t.pack, t.dropout), w)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trainer) Finish() (encoder.Encoder, error) {
	if _, err := t.State(); err != nil {
		return nil, err
	}
	return t.on(t.runner)
}
