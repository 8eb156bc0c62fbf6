package persner_test

import (
	"bufio"
	"context"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"persner"
	"persner/crf"
	"persner/dataset"
	"persner/tokenize"
)

func bothModels(t *testing.T) map[string]*persner.Recognizer {
	embedded, err := persner.Default()
	require.NoError(t, err)
	return map[string]*persner.Recognizer{"toy": toy(t), "embedded": embedded}
}

func TestRecognize(t *testing.T) {
	for name, model := range bothModels(t) {
		assert.Equal(t, []string{"علی رضایی/PER", "اصفهان/LOC", "تبریز/LOC"},
			found(t, model, "😀 علی رضایی در اصفهان زندگی می‌کند.\nقیمت میوه در بازار تبریز پایین آمد."), name)
		assert.Empty(t, found(t, model, ""), name)
		assert.Empty(t, found(t, model, " \n\u200c\u200f"), name)
	}
}

func TestSpellingChangesNoEntity(t *testing.T) {
	const clean = "به گفته مریم کریمی، قطار کرمان به آبادان با ۲ ساعت تأخیر می‌رسد."
	for name, model := range bothModels(t) {
		want, err := model.Recognize(t.Context(), clean)
		require.NoError(t, err)
		require.NotEmpty(t, want)
		for habit, changes := range map[string][]string{
			"Arabic letters": {"ی", "ي", "ک", "ك"}, "Latin digits": {"۲", "2"}, "Arabic digits": {"۲", "٢"},
			"vowel marks": {"مر", "مَرْ"}, "tatweel": {"کر", "کــر"}, "presentation forms": {"ک", "\ufb90", "م", "\ufee3"},
			"decomposed": {"آ", "ا\u0653", "أ", "ا\u0654"}, "direction marks": {" ", "\u200f \u202b"}, "no-break spaces": {" ", "\u00a0"},
		} {
			typed := strings.NewReplacer(changes...).Replace(clean)
			got, err := model.Recognize(t.Context(), typed)
			require.NoError(t, err)
			require.Len(t, got, len(want), "%s, %s", name, habit)
			for i, e := range got {
				assert.Equal(t, typed[e.Start:e.End], e.Text)
				assert.Equal(t, []any{want[i].Type, want[i].Score}, []any{e.Type, e.Score}, "%s, %s", name, habit)
			}
		}
		spans, err := model.RecognizeWords(t.Context(), [][]string{{"سارا", "در", "یزد", "می‌ماند"}, {"سارا", "در", "یزد", "می ماند"}})
		require.NoError(t, err)
		assert.Equal(t, spans[0], spans[1], "a space inside a word is ZWNJ")
	}
}

func TestInvalidUTF8HasAPosition(t *testing.T) {
	_, err := toy(t).Recognize(t.Context(), "سارا \xff")
	var invalid *tokenize.InvalidUTF8Error
	require.ErrorAs(t, err, &invalid)
	require.ErrorContains(t, err, "9")
	_, err = toy(t).Tag(t.Context(), [][]string{{"a"}, {"b", "\xff"}})
	assert.ErrorContains(t, err, "sentence 2, word 2")
}

func TestOffsetsAlwaysSliceToTheirText(t *testing.T) {
	parts := []string{"سارا", "تهران", "بانک ملی", " ", " ", "\u200c", "\u200f", "ـ", "ي", ".", "«", "😀", "\n", "İ", "َ", "a", "۱٫۵", "#", "\x1b"}
	rng, entities := rand.New(rand.NewPCG(1, 1)), 0
	for range 500 {
		var text strings.Builder
		for range rng.IntN(30) {
			text.WriteString(parts[rng.IntN(len(parts))])
		}
		entities += len(found(t, toy(t), text.String()))
	}
	assert.Positive(t, entities)
}

func TestTextWithoutAFullStopLosesNoEntity(t *testing.T) {
	const times = 12_000
	names := found(t, toy(t), strings.Repeat("علی رضایی سه سال در بانک ملی کار کرد و ", times))
	assert.Equal(t, slices.Repeat([]string{"علی رضایی/PER", "بانک ملی/ORG"}, times), names)
}

func TestScoreIsTheProbabilityOfExactlyThatEntity(t *testing.T) {
	model, words := toy(t), [][]string{{"نیما", "یزدانی", "تهران", "ملی"}}
	spans, err := model.RecognizeWords(t.Context(), words)
	require.NoError(t, err)
	require.NotEmpty(t, spans[0])
	require.NoError(t, model.Lattices(t.Context(), words, func(_ int, lattice *crf.Lattice) error {
		paths, err := lattice.NBest(crf.MaxNBest)
		total, chances := 0.0, map[dataset.Span]float64{}
		for _, path := range paths {
			var tags []string
			for _, tag := range path.Tags {
				tags = append(tags, model.TagSet().Tags()[tag])
			}
			total += path.Probability()
			for _, span := range dataset.Spans(tags) {
				chances[span] += path.Probability()
			}
		}
		assert.InDelta(t, 1, total, 1e-9)
		for _, span := range spans[0] {
			assert.InDelta(t, chances[span.Span], span.Score, 1e-9)
		}
		return err
	}))
}

func TestConcurrentCallsGiveTheResultsOfOne(t *testing.T) {
	raw, err := os.ReadFile("testdata/raw.txt")
	require.NoError(t, err)
	lines := strings.Split(string(raw), "\n")[:64]
	for _, kind := range storedKinds {
		model, err := persner.Load("testdata/format1/" + kind + ".model")
		require.NoError(t, err)
		got := make([][]persner.Entity, len(lines))
		var group sync.WaitGroup
		for i, line := range lines {
			group.Go(func() {
				var err error
				got[i], err = model.Recognize(t.Context(), line)
				assert.NoError(t, err)
			})
		}
		group.Wait()
		want, err := model.RecognizeBatch(t.Context(), lines)
		require.NoError(t, err)
		assert.Equal(t, want, got, kind)
	}
}

func TestRecognizeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := toy(t).Recognize(ctx, "سارا آمد.")
	assert.ErrorIs(t, err, context.Canceled)
}

type constant []float32

func (c constant) Scores(context.Context, [][]string) ([]float32, error) { return slices.Clone(c), nil }

func TestAnEncodersBadScoresAreErrors(t *testing.T) {
	tags, err := dataset.NewTagSet("PER")
	require.NoError(t, err)
	for want, scores := range map[error]constant{crf.ErrShape: {1, 2}, crf.ErrScore: {1, float32(math.NaN()), 0}} {
		model, err := persner.FromEncoder(scores, tags)
		require.NoError(t, err)
		_, err = model.Recognize(t.Context(), "سارا")
		assert.ErrorIs(t, err, want)
	}
}

func collect(t *testing.T, in io.Reader, encoding string) (lines []persner.Line, _ error) {
	for line, err := range toy(t).RecognizeLines(t.Context(), in, encoding) {
		if err != nil {
			return lines, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func TestLinesReadAsPeopleSaveThem(t *testing.T) {
	const clean = "سارا به تهران رفت.\n\nبهرام در رشت است."
	want, err := collect(t, strings.NewReader(clean), "")
	require.NoError(t, err)
	require.Len(t, want, 3)
	require.NotEmpty(t, want[2].Entities)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	windows, err := charmap.Windows1256.NewEncoder().String(clean)
	require.NoError(t, err)
	for file, encoding := range map[string]string{
		clean + "\n": "", "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"): "", strings.ReplaceAll(clean, "\n", "\r"): "", utf16: "", windows: "windows-1256",
	} {
		got, err := collect(t, strings.NewReader(file), encoding)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	got, err := collect(t, strings.NewReader(clean+"\nab\xff"), "")
	assert.Equal(t, want, got)
	assert.ErrorContains(t, err, "line 4: byte 3: not UTF-8")
}

func TestLinesAnswerBeforeTheInputEnds(t *testing.T) {
	in, asker := io.Pipe()
	go asker.Write([]byte("سارا آمد.\n")) //nolint:errcheck // the reader's answer shows it
	lines := 0
	for _, err := range toy(t).RecognizeLines(t.Context(), bufio.NewReader(in), "") {
		require.NoError(t, err)
		lines++
		asker.Close()
	}
	assert.Equal(t, 1, lines)
}

func TestAnEmojiIsNoPartOfAName(t *testing.T) {
	model, err := persner.Default()
	require.NoError(t, err)
	for _, emoji := range []string{"😂", "❤️", "🇮🇷", "👨‍👩‍👧"} {
		assert.Equal(t, []string{"علی رضایی/PER", "اصفهان/LOC"}, found(t, model, emoji+" علی رضایی به اصفهان "+emoji+" رفت."), emoji)
	}
}
