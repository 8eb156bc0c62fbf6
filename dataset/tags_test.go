package dataset_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

func TestEachSchemeConvertsToEveryOther(t *testing.T) {
	spelled := map[dataset.Scheme][]string{
		dataset.IOB2:  strings.Fields("B-A I-A I-A B-A B-B O B-B I-B"),
		dataset.IOB1:  strings.Fields("I-A I-A I-A B-A I-B O I-B I-B"),
		dataset.BIOES: strings.Fields("B-A I-A E-A S-A S-B O B-B E-B"),
		dataset.BILOU: strings.Fields("B-A I-A L-A U-A U-B O B-B L-B"),
	}
	for from, tags := range spelled {
		require.Equal(t, []dataset.Span{{"A", 0, 3}, {"A", 3, 4}, {"B", 4, 5}, {"B", 6, 8}}, dataset.Spans(tags))
		for to, want := range spelled {
			require.Equal(t, want, to.Convert(tags), "%s to %s", from, to)
		}
		parsed, err := dataset.ParseScheme(strings.ToLower(from.String()))
		require.NoError(t, err)
		require.Equal(t, from, parsed)
	}
}

func TestSpansOfIllegalSequences(t *testing.T) {
	for tags, want := range map[string][]dataset.Span{
		"O I-A I-a":   {{"A", 1, 3}},
		"B-A I-B":     {{"A", 0, 1}, {"B", 1, 2}},
		"E-A I-A S-A": {{"A", 0, 1}, {"A", 1, 2}, {"A", 2, 3}},
		"B-A _ I-A":   {{"A", 0, 1}, {"A", 2, 3}},
		"X B- PER":    nil,
	} {
		require.Equal(t, want, dataset.Spans(strings.Fields(tags)), tags)
	}
}

func TestTagsInvertsSpans(t *testing.T) {
	for _, s := range randomCorpus(3, false) {
		spans := dataset.Spans(s.Tags)
		slices.Reverse(spans)
		tags, err := dataset.Tags(spans, len(s.Words))
		require.NoError(t, err)
		require.Equal(t, s.Tags, tags)
	}
	for _, spans := range [][]dataset.Span{{{"A", 1, 1}}, {{"A", -1, 1}}, {{"A", 1, 3}}, {{"", 0, 1}}, {{"A", 0, 2}, {"B", 1, 2}}} {
		_, err := dataset.Tags(spans, 2)
		require.Error(t, err, spans)
	}
}

func TestTagSet(t *testing.T) {
	set, err := dataset.TagSetOf([]dataset.Sentence{sentence("a/B-Per b/B-loc"), sentence("c/_ d/I-PER"), {Words: []string{"e"}}})
	require.NoError(t, err)
	require.Equal(t, strings.Fields("O B-loc I-loc B-Per I-Per"), set.Tags())
	require.Equal(t, 5, set.Len())
	for tag, want := range map[string]int{"O": 0, "o": 0, "B-loc": 1, "i_PER": 4, "_": -1, "B-ORG": -1, "S-loc": -1} {
		i, ok := set.Index(tag)
		require.Equal(t, want >= 0, ok, tag)
		require.Equal(t, max(want, 0), i, tag)
	}
	_, err = dataset.NewTagSet("PER", "a\nb")
	require.ErrorContains(t, err, "cannot be a type")
	_, err = dataset.TagSetOf([]dataset.Sentence{sentence("a/PER")})
	require.ErrorContains(t, err, "sentence 1")
}

func TestMapTypes(t *testing.T) {
	const before = "a/B-pers b/I-pers c/B-fac d/I-loc e/_"
	input := []dataset.Sentence{sentence(before)}
	for _, c := range []struct {
		rename map[string]string
		keep   []string
		want   string
	}{
		{map[string]string{"FAC": "LOC"}, nil, "a/B-pers b/I-pers c/B-LOC d/B-LOC e/_"},
		{map[string]string{"pers": "fac", "fac": "pers"}, nil, "a/B-fac b/I-fac c/B-pers d/B-loc e/_"},
		{map[string]string{"pers": "O"}, nil, "a/O b/O c/B-fac d/B-loc e/_"},
		{map[string]string{"pers": "PER"}, []string{"per"}, "a/B-PER b/I-PER c/O d/O e/_"},
	} {
		mapped, err := dataset.MapTypes(input, c.rename, c.keep)
		require.NoError(t, err)
		require.Equal(t, c.want, show(mapped))
	}
	require.Equal(t, before, show(input))
	_, err := dataset.MapTypes(input, map[string]string{"pers": "A", "PERS": "B"}, nil)
	require.ErrorContains(t, err, "renamed twice")
}

func TestCount(t *testing.T) {
	counts := dataset.Count([]dataset.Sentence{sentence("a/B-PER b/I-PER c/O d/B-per e/B-LOC f/_"), {Words: []string{"g"}}})
	require.Equal(t, dataset.Counts{Sentences: 2, Words: 7, Outside: 1, Unlabelled: 2, Types: []dataset.TypeCount{{"LOC", 1, 1}, {"PER", 2, 3}}}, counts)
}
