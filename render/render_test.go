package render_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
	"persner/render"
)

// line marks the named parts of text, which come in order.
func line(text string, namesAndTypes ...string) persner.Line {
	l, from := persner.Line{Text: text}, 0
	for i := 0; i < len(namesAndTypes); i += 2 {
		start := from + strings.Index(text[from:], namesAndTypes[i])
		from = start + len(namesAndTypes[i])
		l.Entities = append(l.Entities, persner.Entity{Text: namesAndTypes[i], Type: namesAndTypes[i+1], Start: start, End: from, Score: 0.987654})
	}
	return l
}

func written(t *testing.T, format func(io.Writer) render.Writer, lines ...persner.Line) string {
	var out strings.Builder
	w := format(&out)
	for _, l := range lines {
		require.NoError(t, w.Write(l))
	}
	require.NoError(t, w.Close())
	return out.String()
}

func TestJSONLCountsCodePoints(t *testing.T) {
	records := strings.Split(written(t, render.JSONL, line("😀 سارا، یزد", "سارا", "PER", "یزد", "LOC"), line("")), "\n")
	assert.JSONEq(t, `{"text": "😀 سارا، یزد", "entities": [
		{"text": "سارا", "type": "PER", "start": 2, "end": 6, "score": 0.9877},
		{"text": "یزد", "type": "LOC", "start": 8, "end": 11, "score": 0.9877}]}`, records[0])
	assert.Equal(t, []string{`{"text":"","entities":[]}`, ""}, records[1:])
}

func TestCoNLLKeepsNeighboursApart(t *testing.T) {
	got := written(t, render.CoNLL, line("خلیج فارس یزد. سارا", "خلیج فارس", "LOC", "یزد", "LOC", "سارا", "PER"), line(" "))
	assert.Equal(t, "خلیج\tB-LOC\nفارس\tI-LOC\nیزد\tB-LOC\n.\tO\n\nسارا\tB-PER\n\n", got)
}

func TestTextStaysText(t *testing.T) {
	hostile := line("<script>x</script> &lt; \x1b[2J\u009b<b>\a", "<b>", `"><i \x1b`+"\x1b")
	_, body, _ := strings.Cut(written(t, render.HTML, hostile), "<body>")
	assert.Contains(t, body, "&lt;script&gt;x&lt;/script&gt; &amp;lt;")
	assert.Equal(t, 6, strings.Count(body, "<"), "only p and mark, and the two endings")
	assert.Equal(t, 6, strings.Count(body, `"`))

	coloured := written(t, func(w io.Writer) render.Writer { return render.Terminal(w, true) }, hostile)
	assert.Equal(t, 2, strings.Count(coloured, "\x1b"), "only the colour and its end")
	assert.False(t, strings.ContainsAny(coloured, "\u009b\a"))
}

func ExampleTerminal() {
	out := render.Terminal(os.Stdout, false)
	_ = out.Write(persner.Line{Text: "Sara left", Entities: []persner.Entity{{Text: "Sara", Type: "PER", End: 4}}})
	// Output: [Sara PER] left
}

func TestEntitiesThatDoNotFitTheirLineAreErrors(t *testing.T) {
	for _, entities := range [][]persner.Entity{
		{{Text: "b", Start: 1, End: 9}}, {{Text: "a", Start: -1, End: 1}}, {{Text: "x", End: 1}}, {{Text: "b", Start: 1, End: 2}, {Text: "a", End: 1}},
	} {
		for _, w := range []render.Writer{render.JSONL(io.Discard), render.CoNLL(io.Discard), render.HTML(io.Discard), render.Terminal(io.Discard, true)} {
			assert.ErrorContains(t, w.Write(persner.Line{Text: "ab", Entities: entities}), "is not the line's bytes")
		}
	}
}
