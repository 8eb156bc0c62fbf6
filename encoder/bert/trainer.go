package bert

import (
	"persner/encoder"
	"persner/encoder/cpu"
)

type trainer struct {
	transformer
	encoder.TrainingNetwork
	sentences [][]string
	dropout   float64

	pack     pack
	sentence sentence
}

func (t *trainer) Learn(step encoder.Step, loss func([]float32) ([]float32, error)) error {
	t.pack.reset()
	for _, i := range step.Batch {
		t.sentence.cut(t.subwords, t.sentences[i], t.Window)
		for w := range t.sentence.windows(t.Window) {
			t.pack.add(t.subwords, &t.sentence, w)
		}
	}
	return t.TrainingNetwork.Learn(step, func(g encoder.TrainingGraph) error {
		return encoder.Backpropagate(g, t.scores(g, &t.pack, t.dropout), loss)
	})
}

func (t *trainer) Finish() (encoder.Encoder, error) {
	if _, err := t.State(); err != nil {
		return nil, err
	}
	return t.on(cpu.Backend{})
}
