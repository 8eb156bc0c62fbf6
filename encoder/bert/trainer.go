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

	pack     pack
	sentence sentence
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
	return t.TrainingNetwork.Learn(step, func(g encoder.TrainingGraph) error {
		return encoder.Backpropagate(g, t.scores(g, &t.pack, t.dropout), loss)
	})
}

func (t *trainer) Finish() (encoder.Encoder, error) {
	if _, err := t.State(); err != nil {
		return nil, err
	}
	return t.on(t.runner)
}
