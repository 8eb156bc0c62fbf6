package dataset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

func TestColumnLayouts(t *testing.T) {
	var readings []reading
	for name, input := range map[string]string{
		"lone CR":            "علی\tB-PER\rآمد\tO\r\rقم\tB-LOC\r",
		"CR CR LF":           "علی,B-PER\r\r\nآمد,O\r\r\n\r\r\nقم,B-LOC\r\r\n",
		"tag first":          "B-PER\tعلی\nO\tآمد\n\nB-LOC\tقم\n",
		"aligned":            "علی\t\tB-PER\nآمد   O\n\nقم \t B-LOC\n",
		"all quoted":         "\"علی\"\t\"B-PER\"\n\"آمد\"\t\"O\"\n\n\"قم\"\t\"B-LOC\"\n",
		"joined files":       "\ufeffword,tag\nعلی,B-PER\nآمد,O\n\ufeffword,tag\nقم,B-LOC\n",
		"empty cells":        "word;tag;\nعلی;B-PER;\nآمد;O;\n;;\nقم;B-LOC;\n",
		"sep line":           "sep=;\nword;tag\nعلی;B-PER\nآمد;O\n\nقم;B-LOC\n",
		"Persian header":     "شماره جمله,كلمه,برچسب\n۱,علی,B-PER\n۱,آمد,O\n۲,قم,B-LOC\n",
		"sentence once":      "Sentence #,Word,POS,Tag\nSentence: 1,علی,N,B-PER\n,آمد,V,O\nSentence: 2,قم,N,B-LOC\n",
		"numbers, no header": "1,علی,B-PER\n1,آمد,O\n2,قم,B-LOC\n",
		"numbers last":       "علی,B-PER,1\nآمد,O,1\nقم,B-LOC,2\n",
		"heads":              "علی\tB-PER\t2\nآمد\tO\t3\n\nقم\tB-LOC\t3\n",
		"blank in a table":   "sentence_id,word,tag\n1,علی,B-PER\n\n1.0,آمد,O\n2,قم,B-LOC\n",
		"pandas index":       ",word,tag\n0,علی,B-PER\n1,آمد,O\n0,قم,B-LOC\n",
		"note of two lines":  "word,tag,note\nعلی,B-PER,\"a\nname\"\nآمد,O\n\nقم,B-LOC\n",
		"CoNLL-U":            "# text = علی آمد\n1\tعلی\t_\tB-PER\t_\n2\tآمد\t_\tO\t_\n\n1\tقم\t_\tB-LOC\t_\n",
		"chunks":             "علی N B-NP B-PER\nآمد V B-VP O\n-DOCSTART- -X- O O\nقم N B-NP B-LOC\n",
		"direction marks":    "علی\t\u200eB-PER\nآمد\tO\u200f\n\u200f\nقم\tB-LOC\u00a0\n",
		"BILOU":              "علی U-PER\nآمد O\n\nقم U-LOC\n",
	} {
		readings = append(readings, reading{name, input, options{}, "علی/B-PER آمد/O ¶ قم/B-LOC"})
	}
	checkReadings(t, readings)
}

func TestWordsThatLookLikeMarkup(t *testing.T) {
	checkReadings(t, []reading{
		{"hashtag first", "#قم B-LOC\n# O\n", options{}, "#قم/B-LOC #/O"},
		{"pipe", "||O\nقم|B-LOC\na|b|O\n", options{}, "|/O قم/B-LOC a|b/O"},
		{"space in a word", "قم\tB-LOC\nمی رود\tO\n", options{}, "قم/B-LOC می رود/O"},
		{"quotation marks", "\"\tO\nقم\tB-LOC\n\"\tO\n", options{}, `"/O قم/B-LOC "/O`},
		{"a spreadsheet's quotes", "\"\"\"\"\tO\n\"1,000\"\tO\n\"\"\tO\n\"قم\"\tO\n", options{}, `"/O 1,000/O ""/O "قم"/O`},
		{"hash and space", "قم B-LOC\n# ها O\nرفت O\n", options{}, "قم/B-LOC # ها/O رفت/O"},
		{"bracket", "[\tO\n{\tO\n", options{}, "[/O {/O"},
		{"a column's name", "word\tO\ntag\tO\n", options{}, "word/O tag/O"},
		{"first spelling of a type", "a B_Org\nb i-ORG\nc o\n", options{}, "a/B-Org b/I-Org c/O"},
		{"I without B", "a O\nb I-PER\nc I-LOC\n", options{}, "a/O b/B-PER c/B-LOC"},
		{"I after unlabelled", "a _\nb I-PER\n", options{}, "a/_ b/I-PER"},
	})
}

func TestColumnFaults(t *testing.T) {
	const good = "علی\tB-PER\nآمد\tO\nقم\tB-LOC\n"
	checkRefusals(t, []refusal{
		{"no word", good + "\tO\n", options{}, "line 4: a word is missing", nil},
		{"hashtag without a tag", good + "#سفر\n", options{}, `line 4: "#سفر" has no tag`, nil},
		{"zero for O", good + "ری\t0\n", options{}, `line 4: "0" is not a tag`, nil},
		{"two lines in one", good + "ری\tB-LOC\tرفت\tO\n", options{}, "line 4: the line has 4 columns", nil},
		{"lost line break", strings.Repeat(good, 100) + "ری\tB-LOCO\n", options{}, "LOC and O run together", dataset.ErrUnknownType},
		{"open quote", "word,tag\nقم,B-LOC\n\",O\n", options{}, "line 3: a quoted cell is not closed", nil},
		{"unquoted comma", "word,tag\nقم,B-LOC\n1,200,O\n", options{}, "line 3: the line has 3 columns", nil},
		{"no sentence number", "sentence_id,word,tag\n1,a,O\n1,b,O\n,c,O\n", options{}, "line 4", nil},
		{"two tag columns", "قم\tB-LOC\tB-LOC\nرفت\tO\tO\n", options{}, "columns 2 and 3", dataset.ErrColumns},
		{"a nested layer", "قم\tB-LOC\tO\nرفت\tO\tO\n", options{}, "columns 2 and 3", dataset.ErrColumns},
		{"files joined without a break", "علی B-PER\nآمد O\n. Oقم B-LOC\n", options{}, "line 3: the line has 3 columns", nil},
		{"a sentence in a row", "علی به قم\tB-PER O B-LOC\n", options{}, "is several tags", nil},
		{"bare types", good + "ری\tLOC\n", options{}, "list the corpus's types", dataset.ErrUnknownType},
		{"fillers alone", "1\tقم\t_\t_\tNER=B-LOC\n", options{}, "no column holds tags", dataset.ErrNoLabels},
		{"two columns of text", "علی به قم رفت\tاو دیر به خانه رسید\n", options{Pool: true}, "both hold running text", dataset.ErrColumns},
		{"doubled line endings", "علی\tB-PER\n\nکریمی\tI-PER\n\n", options{}, "a blank line follows every word", nil},
	})
}

func TestUnmarkedTypesJoinThoseOfTheFile(t *testing.T) {
	sentences := mustRead(t, "# unmarked_types = DAT, TIM\nقم\tB-LOC\n\nری\tB-LOC\n", options{Unmarked: []string{"dat"}})
	require.Equal(t, []string{"DAT", "TIM"}, sentences[0].Unmarked)
	require.Equal(t, []string{"dat"}, sentences[1].Unmarked)
}

func TestAPoolsColumnOfTextIsRunningText(t *testing.T) {
	const want = "علی به قم رفت . ¶ او دیر رسید"
	checkReadings(t, []reading{
		{"tweets", "id,tweet\n1,علی به قم رفت.\n2,او دیر رسید\n", options{Pool: true}, want},
		{"topics", "id,text,label\n1,علی به قم رفت.,news\n2,او دیر رسید,sport\n", options{Pool: true}, want},
		{"no header", "1\tعلی به قم رفت.\n2\tاو دیر رسید\n", options{Pool: true}, want},
		{"chosen", "خبر روز اول\tعلی به قم رفت.\nخبر روز دوم\tاو دیر رسید\n", options{Pool: true, WordColumn: 2}, want},
		{"indented", "\tعلی به قم رفت.\n\tاو دیر رسید\n", options{Pool: true}, want},
	})
}

func TestAFileWithoutSentenceBreaksIsReported(t *testing.T) {
	var summary dataset.Summary
	mustRead(t, strings.Repeat("قم\tB-LOC\n", 1001)+"\n"+strings.Repeat("قم\tB-LOC\n", 1000), options{Summary: &summary})
	require.Contains(t, summary.String(), "read 1 sentence of over 1,000 words")
}
