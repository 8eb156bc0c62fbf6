package metrics

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"persner/internal/terminal"
)

// WriteTable writes the scores of words and of phrases as aligned text.
func (r *Report) WriteTable(w io.Writer) error {
	caption := fmt.Sprintf("Sentences: %d, words: %d, accuracy: %s", r.Sentences, r.Words, decimal(r.Accuracy))
	if r.Unlabelled > 0 {
		caption += fmt.Sprintf(", unlabelled words left out: %d", r.Unlabelled)
	}
	var t table
	t.addHeading("Words")
	t.addClasses(r.Word.Tags)
	t.addClasses(r.Word.Types)
	t.addAverages(r.Word)
	if !r.Options.IncludeOutside {
		t.addScore("weighted with O", r.WordWithOutside.Weighted, "", "", "")
	}
	t.add()
	if r.Options.Strict {
		t.addHeading("Phrases, strict")
	} else {
		t.addHeading("Phrases")
	}
	t.addClasses(r.Phrase.Types)
	t.addAverages(r.Phrase)
	return t.write(w, caption)
}

// WriteTable writes the matrix as aligned text.
func (c Confusion) WriteTable(w io.Writer) error {
	var t table
	t.add(append([]string{""}, c.Tags...)...)
	for i, counts := range c.Counts[:min(len(c.Counts), len(c.Tags))] {
		row := []string{c.Tags[i]}
		for _, n := range counts {
			row = append(row, strconv.Itoa(n))
		}
		t.add(row...)
	}
	return t.write(w, "Words by gold tag (rows) and predicted tag (columns)")
}

// WriteTable writes the F1 of each type's B- words, I- words and phrases, and
// the overall figures, as aligned text.
func (s *Summary) WriteTable(w io.Writer) error {
	caption := "F1 of one run"
	if s.Runs != 1 {
		caption = fmt.Sprintf("F1 over %d runs: mean ± standard deviation", s.Runs)
	}
	var t table
	t.add("Type", "B-", "I-", "Word", "Phrase")
	for _, row := range s.Types {
		t.add(row.Name, row.Begin.String(), row.Inside.String(), "", row.Phrase.String())
	}
	t.add("all types", "", "", s.Word.String(), s.Phrase.String())
	t.add("weighted with O", "", "", s.WeightedWithOutside.String(), "")
	return t.write(w, caption)
}

// A table is rows of cells. An empty row parts two blocks.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

func (t *table) addHeading(title string) {
	t.add(title, "precision", "recall", "F1", "gold", "predicted", "correct")
}

func (t *table) addScore(name string, s Score, gold, predicted, correct string) {
	t.add(name, decimal(s.Precision), decimal(s.Recall), decimal(s.F1), gold, predicted, correct)
}

func (t *table) addClasses(classes []Class) {
	for _, c := range classes {
		t.addScore(c.Name, c.Score, strconv.Itoa(c.Gold), strconv.Itoa(c.Predicted), strconv.Itoa(c.Correct))
	}
}

func (t *table) addAverages(level Level) {
	t.addClasses([]Class{{"micro average", level.Score, level.Counts}})
	t.addScore("macro average", level.Macro, "", "", "")
	t.addScore("weighted average", level.Weighted, "", "", "")
}

// write aligns names to the left and figures to the right.
func (t table) write(w io.Writer, caption string) error {
	nameWidth := 0
	for _, row := range t {
		for i, cell := range row {
			row[i] = terminal.Text(cell)
		}
		if len(row) > 0 {
			nameWidth = max(nameWidth, len([]rune(row[0])))
		}
	}
	const gap = 2
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, gap, ' ', tabwriter.AlignRight)
	for _, row := range t {
		if len(row) > 0 {
			fmt.Fprintf(columns, "%-*s\t%s\t", nameWidth, row[0], strings.Join(row[1:], "\t"))
		}
		fmt.Fprintln(columns)
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	var text strings.Builder
	text.WriteString(caption + "\n\n")
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(line[min(gap, len(line)):], " \n") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }
