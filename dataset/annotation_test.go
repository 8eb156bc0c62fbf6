package dataset_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"persner/dataset"
)

// In code points, the name is at 2 to 11 and the city at 22 to 27. In UTF-16
// units each is one further on.
const (
	tweet       = "😀 علی کریمی می\u200cرود به تهران"
	tweetTagged = "😀/O علی/B-PER کریمی/I-PER می\u200cرود/O به/O تهران/B-LOC"
	tweetCity   = "😀/O علی/O کریمی/O می\u200cرود/O به/O تهران/B-LOC"
)

func region(start, end int, label string) string {
	return fmt.Sprintf(`{"from_name": "label", "to_name": "text", "type": "labels", "value": {"start": %d, "end": %d, "labels": [%q]}}`, start, end, label)
}

var name, city = region(2, 11, "PER"), region(22, 27, "LOC")

func annotation(fields string, regions ...string) string {
	return `{` + fields + `"result": [` + strings.Join(regions, ",") + `]}`
}

func task(annotations ...string) string {
	return `{"id": 1, "data": {"text": "` + tweet + `"}, "predictions": [7], "annotations": [` + strings.Join(annotations, ",") + `]}`
}

func TestLabelStudioExports(t *testing.T) {
	both, onlyCity := annotation("", city, name), annotation("", city)
	cancelled := annotation(`"was_cancelled": true,`, name)
	older, newer := annotation(`"updated_at": "2024-01-01T10:00:00.5Z",`, name), annotation(`"updated_at": "2024-01-02T09:00:00Z",`, city)
	for _, c := range []struct {
		reading
		summary dataset.Summary
	}{
		{reading{"code points", task(both), options{}, tweetTagged}, dataset.Summary{}},
		{reading{"another field's name", strings.Replace(task(both), `"text":`, `"body":`, 1), options{}, tweetTagged}, dataset.Summary{}},
		{reading{"spaces caught by the mouse", task(annotation("", region(1, 12, "PER"), city)), options{}, tweetTagged}, dataset.Summary{}},
		{reading{"marked twice", task(annotation("", city, city)), options{}, tweetCity}, dataset.Summary{}},
		{reading{"other results", task(annotation("", city, `{"type": "choices", "value": {"choices": ["x"]}}`, `{"type": "relation"}`)), options{}, tweetCity}, dataset.Summary{}},
		{reading{"cancelled, then done", task(cancelled, onlyCity), options{}, tweetCity}, dataset.Summary{}},
		{reading{"only cancelled", task(onlyCity) + "," + task(cancelled), options{}, tweetCity + " ¶ 😀/_ علی/_ کریمی/_ می\u200cرود/_ به/_ تهران/_"}, dataset.Summary{Unannotated: 1}},
		{reading{"repeated", task(both, annotation("", name, city)), options{}, tweetTagged}, dataset.Summary{Repeated: 1}},
		{reading{"ground truth", task(annotation(`"ground_truth": true,`, city), both), options{}, tweetCity}, dataset.Summary{Overruled: 1}},
		{reading{"latest", task(newer, older), options{PreferLatest: true}, tweetCity}, dataset.Summary{Overruled: 1}},
		{reading{"widened", task(annotation("", region(3, 9, "PER"), city)), options{WidenSpans: true}, tweetTagged}, dataset.Summary{Widened: 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.opts.Summary = new(dataset.Summary)
			require.Equal(t, c.want, show(mustRead(t, "["+c.input+"]", c.opts)))
			require.Equal(t, c.summary, *c.opts.Summary)
		})
	}
	with := func(regions ...string) string { return task(annotation("", regions...)) }
	checkRefusals(t, []refusal{
		{"disagreement", task(older, newer), options{}, "ground truth", dataset.ErrDisagreement},
		{"cut word", with(region(22, 25, "LOC")), options{}, `"تهر" is part of "تهران"`, dataset.ErrCutWord},
		{"cut at a ZWNJ", with(region(12, 14, "LOC")), options{}, "whole words", dataset.ErrCutWord},
		{"overlap", with(name, region(6, 18, "ORG")), options{}, `"علی کریمی" (PER) and`, nil},
		{"overlap once widened", with(region(22, 24, "LOC"), region(24, 27, "ORG")), options{WidenSpans: true}, "overlap", nil},
		{"only a space", with(region(1, 2, "LOC")), options{}, "covers no word", nil},
		{"past the end", with(region(23, 28, "LOC")), options{}, "27 code points", nil},
		{"offsets as strings", with(strings.Replace(city, "22", `"22"`, 1)), options{}, "not a number", nil},
		{"another text", with(strings.Replace(city, `"start"`, `"text": "قم", "start"`, 1)), options{}, `"قم" has the offsets of "تهران"`, nil},
		{"two labels", with(strings.Replace(city, `"LOC"`, `"LOC", "ORG"`, 1)), options{}, "has 2 labels", nil},
		{"nothing submitted", task(cancelled), options{}, "no task has an annotation", dataset.ErrNoLabels},
		{"JSON-MIN", `[{"text": "قم", "label": [], "annotation_id": 1}]`, options{}, "export as JSON", nil},
	})
}

func TestTextsAreCutIntoSentencesButNotInAnEntity(t *testing.T) {
	checkReadings(t, []reading{
		{"outside", `{"text": "او رفت. قم ماند", "label": [[8, 10, "LOC"]]}`, options{}, "او/O رفت/O ./O ¶ قم/B-LOC ماند/O"},
		{"inside", `{"text": "او رفت. قم ماند", "label": [[3, 10, "ART"]]}`, options{}, "او/O رفت/B-ART ./I-ART قم/I-ART ماند/O"},
		{"line break in a span", `{"data": {"text": "علی\nکریمی"}, "annotations": [{"result": [{"type": "labels", "value": {"start": 0, "end": 9, "text": "علی\\nکریمی", "labels": ["PER"]}}]}]}`, options{}, "علی/B-PER کریمی/I-PER"},
	})
}

func doccano(fields string) string { return `{"id": 1, "text": "` + tweet + `", ` + fields + "}\n" }

func TestDoccanoExports(t *testing.T) {
	checkReadings(t, []reading{
		{"UTF-16 units", doccano(`"label": [[3, 12, "PER"], [23, 28, "LOC"]], "Comments": []`), options{}, tweetTagged},
		{"relation project", doccano(`"entities": [{"id": 4, "label": "LOC", "start_offset": 23, "end_offset": 28}], "relations": []`), options{}, tweetCity},
		{"the tag command, in code points", doccano(`"entities": [{"type": "LOC", "start": 22, "end": 27}]`), options{}, tweetCity},
		{"spaCy, in code points", doccano(`"entities": [[22, 27, "LOC"]]`), options{}, tweetCity},
	})
	checkRefusals(t, []refusal{
		{"half an emoji", doccano(`"label": [[1, 6, "PER"]]`), options{}, "28 UTF-16 units", nil},
		{"grapheme mode", doccano(`"label": [[21, 26, "LOC"]]`), options{}, "grapheme mode", dataset.ErrCutWord},
		{"overlap", doccano(`"label": [[3, 12, "PER"], [3, 6, "PER"]]`), options{}, "overlap", nil},
		{"text classification", doccano(`"label": ["news"]`), options{}, "is not a span", nil},
	})
}

func TestDoccanoExportsATaskOnceForEachAnnotator(t *testing.T) {
	labelled, unopened := doccano(`"label": [[23, 28, "LOC"]]`), doccano(`"label": []`)
	var summary dataset.Summary
	require.Equal(t, tweetCity, show(mustRead(t, zipped(t, member{"a.jsonl", labelled}, member{"b.jsonl", labelled}), options{Summary: &summary})))
	require.Equal(t, dataset.Summary{Repeated: 1}, summary)

	_, err := read(zipped(t, member{"a.jsonl", labelled}, member{"b.jsonl", unopened}), options{})
	require.ErrorContains(t, err, "b.jsonl: line 1: the task \"1\" is in the export twice")
	_, err = dataset.ReadFS(fstest.MapFS{"a.jsonl": {Data: []byte(labelled)}, "b.jsonl": {Data: []byte(unopened)}}, options{}, ".")
	require.ErrorContains(t, err, "twice", "an unpacked export is the same export")
}

func TestEachToolGetsItsOwnUnit(t *testing.T) {
	s := sentence(tweetTagged)
	require.JSONEq(t, `[[3, 12, "PER"], [23, 28, "LOC"]]`, gjson.Get(written(t, dataset.Doccano, s), "label").Raw)
	require.JSONEq(t, `[{"start": 2, "end": 11, "text": "علی کریمی", "labels": ["PER"]}, {"start": 22, "end": 27, "text": "تهران", "labels": ["LOC"]}]`,
		gjson.Get(written(t, dataset.LabelStudio, s), "0.annotations.0.result.#.value").Raw)
}

func batch(t *testing.T, format dataset.Format, start, end int) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, dataset.WriteTasks(&out, format, []dataset.Task{{Sentence: sentence(tweetTagged), Start: start, End: end}}))
	return out.String()
}

func TestWordsOutsideAStretchComeBackUnlabelled(t *testing.T) {
	// The stretch starts in the name, so it grows by a word.
	const want = "😀/_ علی/B-PER کریمی/I-PER می\u200cرود/O به/_ تهران/_"
	for _, format := range []dataset.Format{dataset.CoNLL, dataset.JSONL, dataset.Doccano} {
		require.Equal(t, want, show(mustRead(t, batch(t, format, 2, 4), options{})), format)
	}

	sent := batch(t, dataset.LabelStudio, 2, 4)
	require.Contains(t, gjson.Get(sent, "0.data.ask").Str, "«علی کریمی می\u200cرود»")
	submit := func(regions ...string) string {
		return `[{"data": ` + gjson.Get(sent, "0.data").Raw + `, "annotations": [` + annotation("", regions...) + `]}]`
	}
	checkReadings(t, []reading{
		{"accepted", strings.Replace(sent, `"predictions"`, `"annotations"`, 1), options{}, want},
		{"guess removed", submit(), options{}, "😀/_ علی/O کریمی/O می\u200cرود/O به/_ تهران/_"},
		{"span outside", submit(name, city), options{}, strings.Replace(want, "تهران/_", "تهران/B-LOC", 1)},
	})
	checkRefusals(t, []refusal{
		{"guesses are not labels", sent, options{}, "no task has an annotation", dataset.ErrNoLabels},
		{"edited text", strings.Replace(submit(), "تهران", "شیراز", 1), options{}, "not the one that was sent out", nil},
	})
}

func TestAStretchMustLieInItsSentence(t *testing.T) {
	for _, stretch := range [][2]int{{-1, 1}, {1, 1}, {1, 3}} {
		err := dataset.WriteTasks(new(strings.Builder), dataset.JSONL, []dataset.Task{{Sentence: sentence("a/O b/O"), Start: stretch[0], End: stretch[1]}})
		require.ErrorContains(t, err, "sentence 1: the stretch")
	}
}

func TestLabelStudioConfigFitsTheTasks(t *testing.T) {
	config, err := dataset.LabelStudioConfig("PER", "R&D<x>")
	require.NoError(t, err)
	type element struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	var view struct {
		Labels struct {
			element
			Label []element
		}
		Text element `xml:"View>Text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(config), &view))
	require.Equal(t, []element{{Value: "PER"}, {Value: "R&D<x>"}}, view.Labels.Label)
	require.Contains(t, config, "direction: rtl")

	sent := batch(t, dataset.LabelStudio, 0, 0)
	require.True(t, json.Valid([]byte(sent)))
	guess := gjson.Get(sent, "0.predictions.0.result.0")
	require.Equal(t, view.Labels.Name, guess.Get("from_name").Str)
	require.Equal(t, view.Text.Name, guess.Get("to_name").Str)
	require.Equal(t, tweet, gjson.Get(sent, "0.data."+view.Text.Value[1:]).Str)

	_, err = dataset.LabelStudioConfig()
	require.Error(t, err)
}

func TestAPersonsLabelsBeatTheGuessesThatDoccanoKept(t *testing.T) {
	const guessed = `{"text":"علی به قم","entities":[{"type":"LOC","start":0,"end":3}],`
	checkReadings(t, []reading{
		{"corrected", guessed + `"label":[[0,3,"PER"],[7,9,"LOC"]]}`, options{}, "علی/B-PER به/O قم/B-LOC"},
		{"deleted", guessed + `"label":[]}`, options{}, "علی/O به/O قم/O"},
		{"a topic", guessed + `"label":["news"]}`, options{}, "علی/B-LOC به/O قم/O"},
	})
}
