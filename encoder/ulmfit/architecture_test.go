package ulmfit

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/encoder"
	"persner/encoder/internal/spy"
	"persner/tokenize"
)

func smallLanguage(t *testing.T) *LanguageModel {
	words, err := tokenize.LearnWords(map[string]int{"سارا": 3, "آمد": 2}, 100)
	require.NoError(t, err)
	return fresh(Size{4, 6, 2}, words, 1)
}

func start(t *testing.T, a *Architecture) (encoder.Trainer, []*spy.Session) {
	backend := new(spy.Backend)
	a.Backend = backend
	task := encoder.Task{Tags: 3, Sentences: [][]string{{"سارا", "یزد"}, {"یزد"}}, Progress: func(encoder.Progress) {}}
	trainer, err := a.Start(t.Context(), task)
	require.NoError(t, err)
	return trainer, backend.Sessions
}

func TestLowerLayersThawLaterAndLearnSlower(t *testing.T) {
	a := New(nil, smallLanguage(t))
	a.LayerDecay, a.Thaw, a.TuneEpochs = 0.5, 0.25, 0
	_, sessions := start(t, a)
	require.Len(t, sessions, 1)
	for name, want := range map[string]encoder.Rule{
		"head.weight":                  {Decay: true},
		"forward.lstm.1.hidden.weight": {Rate: 0.5, ThawAt: 0.25, Decay: true},
		"backward.lstm.0.input.bias":   {Rate: 0.25, ThawAt: 0.5},
		"forward.embedding.weight":     {Rate: 0.25, ThawAt: 0.5, ByRows: true},
	} {
		require.Contains(t, sessions[0].Rules, name)
		assert.Equal(t, want, sessions[0].Rules[name], name)
	}
}

func TestTheLanguageModelIsFirstTunedOnTheSentences(t *testing.T) {
	a := New(nil, smallLanguage(t))
	a.TuneEpochs = 3
	trainer, sessions := start(t, a)
	require.Len(t, sessions, 2)
	assert.Equal(t, 3, sessions[0].Steps)
	assert.InDelta(t, 1/2.6, sessions[0].Rules["forward.lstm.0.input.weight"].Rate, 1e-9)
	stored, err := trainer.(encoder.Storable).Store()
	require.NoError(t, err)
	assert.Equal(t, a.From.subwords.Len()+1, stored.Weights["forward.embedding.weight"].Shape[0], "it gains the new word")
}

func TestEachDropoutHasItsPlaceAndItsGroups(t *testing.T) {
	a := New(nil, smallLanguage(t))
	a.Dropouts = Dropouts{0.1, 0.2, 0.3, 0.4, 0.5}
	trainer, sessions := start(t, a)
	require.NoError(t, spy.Step(trainer, 2))
	const bySentence = "[0 0 0 0 1 1 1]"
	end := a.From.subwords.End()
	assert.Equal(t, []string{
		fmt.Sprint("DropRows 0.1 ", []int32{end, 3, 5, end, end, 5, end}),
		"Dropout 0.2 " + bySentence, "DropConnect 0.5 forward.lstm.0",
		"Dropout 0.3 " + bySentence, "DropConnect 0.5 forward.lstm.1",
	}, sessions[1].Drops[:5])
}

func TestPretrainingRefusesSettingsThatItWouldIgnore(t *testing.T) {
	for cause, change := range map[string]func(*Pretraining){
		"its sizes":           func(p *Pretraining) { p.Hidden++ },
		"its vocabulary":      func(p *Pretraining) { p.Vocabulary = 50 },
		"a tagger's settings": func(p *Pretraining) { p.Softmax = true },
	} {
		p := Tuning(new(spy.Backend), smallLanguage(t))
		require.NoError(t, p.check())
		change(p)
		assert.ErrorContains(t, p.check(), cause)
	}
}

func TestTheHeldOutTextIsNeverAFewWords(t *testing.T) {
	for sentences := 10; sentences < 5000; sentences += 97 {
		all := text{words: []string{"سارا"}, numbers: slices.Repeat([]int32{0, 0, 0, 0, endOfSentence}, sentences)}
		train, held := all.streams(smallLanguage(t), 0.02)
		assert.Equal(t, 5*sentences, len(train.ids)+len(held.ids))
		assert.LessOrEqual(t, held.words, 5*sentences/50+5)
		if held.words > 0 || sentences > 600 {
			assert.GreaterOrEqual(t, held.words, 50)
		}
	}
}
