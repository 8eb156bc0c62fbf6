package persner_test

import (
	"bytes"
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"persner"
	"persner/dataset"
	"persner/encoder/sparse"
)

func read(t testing.TB, paths ...string) []dataset.Sentence {
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{Pool: true}, paths...)
	require.NoError(t, err)
	return sentences
}

var trainToy = sync.OnceValues(func() (*persner.Recognizer, error) {
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/train.conll")
	if err != nil {
		return nil, err
	}
	return persner.Train(context.Background(), sparse.New(), sentences, persner.TrainOptions{})
})

// toy returns a model that knows the sentences of testdata.
func toy(t testing.TB) *persner.Recognizer {
	model, err := trainToy()
	require.NoError(t, err)
	return model
}

func bytesOf(t testing.TB, model *persner.Recognizer) []byte {
	var file bytes.Buffer
	require.NoError(t, model.Write(&file))
	return file.Bytes()
}

// found lists entities as "text/TYPE".
func found(t testing.TB, model *persner.Recognizer, text string) (names []string) {
	entities, err := model.Recognize(t.Context(), text)
	require.NoError(t, err)
	for _, e := range entities {
		require.Equal(t, e.Text, text[e.Start:e.End])
		names = append(names, e.Text+"/"+e.Type)
	}
	return names
}

func phraseF1(t testing.TB, model *persner.Recognizer) float64 {
	report, _, err := model.Evaluate(t.Context(), read(t, "testdata/test.conll"), persner.EvaluateOptions{})
	require.NoError(t, err)
	return report.Phrase.F1
}
