package dataset_test

import (
	"strings"
	"testing"
)

func TestJSONShapes(t *testing.T) {
	const record, twice = `{"tokens": ["قم", "2"], "ner_tags": ["B-LOC", "O"]}`, "قم/B-LOC 2/O ¶ قم/B-LOC 2/O"
	indented := strings.NewReplacer("{", "{\n  ", ", ", ",\n  ", "}", "\n}\n").Replace(record)
	checkReadings(t, []reading{
		{"lines", "\ufeff" + record + "\r\n\r\n" + record, options{}, twice},
		{"array", "[" + record + "," + record + "]", options{}, twice},
		{"two arrays", "[" + record + "]\n[]\n[" + record + "]", options{}, twice},
		{"indented records", indented + indented, options{}, twice},
		{"other names, escapes, numbers", `{"Words": ["\u0642\u0645", 2], "labels": ["S-LOC", "O"]}`, options{}, "قم/B-LOC 2/O"},
		{"pandas numbers", `{"tokens": ["قم"], "ner_tags": [1.0]}`, options{TagNames: []string{"O", "B-LOC"}}, "قم/B-LOC"},
	})
	checkRefusals(t, []refusal{
		{"broken line", record + "\n" + record[1:], options{}, "line 2: invalid JSON", nil},
		{"array cut short", "[" + record + ",\n" + record, options{SkipBroken: true}, "invalid JSON", nil},
		{"place in an array", "[" + record + ",\n\n{}]", options{}, "line 3, record 2: the record has no sentence", nil},
		{"comment", "// exported\n" + record, options{Pool: true}, "line 1: invalid JSON", nil},
		{"code fence", "```json\n[" + record + "]\n```\n", options{Pool: true}, "line 1, record 1: invalid JSON", nil},
		{"nested words", `{"tokens": [["قم"]], "ner_tags": [["O"]]}`, options{}, "one flat list", nil},
		{"null tag", `{"tokens": ["قم"], "ner_tags": [null]}`, options{}, "a tag is missing", nil},
		{"wrong offsets", `{"tokens": ["قم"], "ner_tags": ["O"], "text": "ری", "word_offsets": [[0, 2]]}`, options{}, "not at its offset", nil},
		{"empty array", "[]", options{}, "no sentences", nil},
	})
}
