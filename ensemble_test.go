package persner_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
	"persner/crf"
	"persner/dataset"
	"persner/encoder/sparse"
)

func combine(t *testing.T, models ...*persner.Recognizer) *persner.Recognizer {
	combined, err := persner.Combine(models...)
	require.NoError(t, err)
	return combined
}

func load(t *testing.T, path string) *persner.Recognizer {
	model, err := persner.Load(path)
	require.NoError(t, err)
	return model
}

// logOdds says how much likelier the model finds the tags than no entity at all.
func logOdds(t *testing.T, model *persner.Recognizer, words []string, tags ...string) (odds float64) {
	path := make([]int, len(tags))
	for i, tag := range tags {
		path[i], _ = model.TagSet().Index(tag)
	}
	require.NoError(t, model.Lattices(t.Context(), [][]string{words}, func(_ int, lattice *crf.Lattice) error {
		tagged, err := lattice.LogProbability(path)
		plain, plainErr := lattice.LogProbability(make([]int, len(path)))
		odds = tagged - plain
		return errors.Join(err, plainErr)
	}))
	return odds
}

func TestCombinedModelsGiveASequenceTheirMeanScore(t *testing.T) {
	types := toy(t).TagSet().Types()
	slices.Reverse(types)
	reversed, err := dataset.NewTagSet(types...)
	require.NoError(t, err)
	architecture := sparse.New()
	architecture.ScoreScale = 2
	other, err := persner.Train(t.Context(), architecture, read(t, "testdata/test.conll"), persner.TrainOptions{Tags: reversed})
	require.NoError(t, err)

	pair := combine(t, toy(t), other)
	saved, err := persner.Decode(bytesOf(t, combine(t, other, pair)))
	require.NoError(t, err)
	words := []string{"مريم", "كريمي", "در", "زنجان"} // Arabic letters, which each member must put in its normal form
	for _, tags := range [][]string{{"B-PER", "I-PER", "O", "B-LOC"}, {"O", "B-LOC", "B-ORG", "I-ORG"}} {
		first, second := logOdds(t, toy(t), words, tags...), logOdds(t, other, words, tags...)
		assert.InDelta(t, (first+second)/2, logOdds(t, pair, words, tags...), 1e-3)
		assert.InDelta(t, (first+3*second)/4, logOdds(t, saved, words, tags...), 1e-3)
	}
}

func TestACombinedModelKeepsToIOB2IfOneMemberDoes(t *testing.T) {
	architecture := sparse.New()
	architecture.Softmax = true
	free, err := persner.Train(t.Context(), architecture, read(t, "testdata/train.conll"), persner.TrainOptions{})
	require.NoError(t, err)
	assert.Greater(t, logOdds(t, combine(t, free, free), []string{"زنجان"}, "I-LOC"), -100.0)
	assert.Less(t, logOdds(t, combine(t, free, toy(t)), []string{"زنجان"}, "I-LOC"), -1e30)
}

func TestACombinedModelHasAnInt8Form(t *testing.T) {
	whole := combine(t, toy(t), load(t, "testdata/format1/bert.model"))
	quantized, err := whole.Quantize()
	require.NoError(t, err)
	assert.Less(t, len(bytesOf(t, quantized)), len(bytesOf(t, whole)))
	assert.Equal(t, found(t, whole, storedText), found(t, quantized, storedText))
	storeIfMissing(t, "ensemble", quantized)
}

func TestCombineNamesWhatIsWrong(t *testing.T) {
	ofTypes := func(types ...string) *persner.Recognizer {
		tags, err := dataset.NewTagSet(types...)
		require.NoError(t, err)
		model, err := persner.FromEncoder(storable{kind: "never registered"}, tags)
		require.NoError(t, err)
		return model
	}
	for _, few := range [][]*persner.Recognizer{nil, {toy(t)}, {toy(t), nil}} {
		_, err := persner.Combine(few...)
		require.ErrorContains(t, err, "two or more")
	}
	for _, other := range []*persner.Recognizer{ofTypes("LOC"), ofTypes("PER", "LOC")} {
		_, err := persner.Combine(ofTypes("PER"), ofTypes("per"), other)
		require.ErrorContains(t, err, "model 3 has the types")
	}

	foreign := combine(t, ofTypes("PER"), ofTypes("PER"))
	_, err := foreign.Quantize()
	require.ErrorIs(t, err, errors.ErrUnsupported)
	_, err = persner.Decode(bytesOf(t, foreign))
	require.ErrorIs(t, err, errors.ErrUnsupported)
	assert.NotErrorIs(t, err, persner.ErrCorrupt)
}
