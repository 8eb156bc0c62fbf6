package dataset_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"persner/dataset"
)

func TestLimitsAreExactAndCannotBeSkipped(t *testing.T) {
	for _, c := range []struct {
		name  string
		limit int
		input func(n int) string
	}{
		{"word", dataset.MaxWordBytes, func(n int) string { return strings.Repeat("a", n) + "\tO\n" }},
		{"type", dataset.MaxTypeBytes, func(n int) string { return "a\tB-" + strings.Repeat("X", n) }},
		{"sentence", dataset.MaxSentenceWords, func(n int) string { return strings.Repeat("a\tO\n", n) }},
		{"types", dataset.MaxTypes, func(n int) string {
			var rows strings.Builder
			for i := range n {
				fmt.Fprintf(&rows, "a\tB-T%d\n", i)
			}
			return rows.String()
		}},
		{"annotations", 1000, func(n int) string { return task(slices.Repeat([]string{annotation("")}, n)...) }},
		{"nesting", 4, func(n int) string {
			content := "a\tO\n"
			for range n {
				content = gzipped(t, content)
			}
			return content
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			require.Len(t, mustRead(t, c.input(c.limit), options{}), 1)
			_, err := read(c.input(c.limit+1), options{SkipBroken: true})
			require.ErrorIs(t, err, dataset.ErrLimit)
		})
	}
}

func TestLimitsHoldInJSONAndRawText(t *testing.T) {
	words := strings.Repeat("ab ", dataset.MaxSentenceWords+1)
	checkRefusals(t, []refusal{
		{"token", `{"tokens": ["` + strings.Repeat("a", dataset.MaxWordBytes+1) + `"]}`, options{Pool: true}, "line 1", dataset.ErrLimit},
		{"text field", `{"text": "` + words + `"}`, options{Pool: true}, "line 1", dataset.ErrLimit},
		{"raw text", words, options{RawText: true}, "line 1", dataset.ErrLimit},
	})
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	for _, start := range []string{"a\tO\n", `[{"text": "`} {
		_, err := dataset.Read(io.MultiReader(strings.NewReader(start), &endless{text: "a"}), "input", options{})
		require.ErrorIs(t, err, dataset.ErrLimit)
	}
}

func TestArchivesMayNotExpandWithoutBound(t *testing.T) {
	mebibyte := strings.Repeat("# "+strings.Repeat("a", 1021)+"\n", 1024)
	bomb := strings.Repeat(mebibyte, 64)
	part := member{"part.gz", gzipped(t, mebibyte)}
	for name, input := range map[string]string{
		"gzip":          gzipped(t, bomb),
		"zip":           zipped(t, member{"a", bomb}),
		"hidden member": gzipped(t, tarred(t, member{".hidden", bomb})),
		"many members":  zipped(t, slices.Repeat([]member{part}, 64)...),
	} {
		_, err := read(input, options{})
		require.ErrorIs(t, err, dataset.ErrLimit, name)
		require.ErrorContains(t, err, "expands", name)
	}
	require.Len(t, mustRead(t, gzipped(t, strings.Repeat(mebibyte, 8)+"a\tO"), options{}), 1, "a small file may expand freely")
}
