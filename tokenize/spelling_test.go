package tokenize_test

import (
	"iter"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"persner/internal/corpora"
	"persner/tokenize"
)

// randomTexts yields seeded splices of sampleText, which put every rule beside every other.
func randomTexts(count int) iter.Seq[string] {
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		sample := []rune(sampleText())
		for range count {
			var text []rune
			for range 1 + random.IntN(8) {
				start := random.IntN(len(sample) - 12)
				text = append(text, sample[start:start+random.IntN(12)]...)
			}
			if !yield(string(text)) {
				return
			}
		}
	}
}

// otherSpellings maps a character to those that users type in its place.
var otherSpellings = func() map[rune][]string {
	spellings := map[rune][]string{
		'ی': {"ي", "ى"}, 'ک': {"ك"}, 'ئ': {"ی\u0654"}, ' ': {"\u00a0", "\u202f"}, '\u200c': {"\u200c\u200c"},
	}
	for d := range rune(10) {
		all := []string{string('0' + d), string('٠' + d), string('۰' + d)}
		spellings['0'+d], spellings['۰'+d] = all, all
	}
	for shape := rune(0xfb50); shape <= 0xfefc; shape++ {
		if letter := []rune(norm.NFKC.String(string(shape))); len(letter) == 1 && letter[0] != shape && isPersianLetter(letter[0]) {
			spellings[letter[0]] = append(spellings[letter[0]], string(shape), norm.NFD.String(string(letter)))
		}
	}
	return spellings
}()

func isPersianLetter(r rune) bool { return unicode.Is(unicode.Arabic, r) && unicode.IsLetter(r) }

// respell types text as another user might.
func respell(random *rand.Rand, text string) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	var out strings.Builder
	for _, r := range text {
		if options := otherSpellings[r]; options != nil && random.IntN(2) == 0 {
			out.WriteString(pick(options...))
		} else {
			out.WriteRune(r)
		}
		switch {
		case random.IntN(8) > 0:
		case isPersianLetter(r):
			out.WriteString(pick("\u064e", "\u0651\u0650", "\u064b", "ـ", "\u200f"))
		case r < 0x2000:
			out.WriteString(pick("\u200e", "\u200f", "\u202b", "\u2069", "\u061c"))
		}
	}
	return out.String()
}

func assertSpellingChangesNothing(t *testing.T, texts iter.Seq[string]) {
	t.Helper()
	seen := func(text string) [][]string {
		sentences := split(t, text)
		for _, words := range sentences {
			for i, word := range words {
				words[i] = tokenize.Persian.Apply(word)
			}
		}
		return sentences
	}
	random := rand.New(rand.NewPCG(3, 4))
	for text := range texts {
		other := respell(random, text)
		require.Equal(t, seen(text), seen(other), "%+q\n%+q", text, other)
	}
}

func TestSpellingChangesNothingThatAModelSees(t *testing.T) {
	assertSpellingChangesNothing(t, strings.Lines(strings.Repeat(sampleText()+"\n", 50)))
	assertSpellingChangesNothing(t, randomTexts(5000))
}

func TestSpellingChangesNothingInRealText(t *testing.T) {
	for _, name := range []string{"raw/open-wikipedia.txt", "raw/research-news.txt"} {
		data, err := os.ReadFile(corpora.Path(t, name))
		require.NoError(t, err)
		assertSpellingChangesNothing(t, strings.Lines(strings.ToValidUTF8(string(data[:2<<20]), "")))
	}
}

// A word that the splitter cuts otherwise than its corpus does can cost a phrase.
func TestRebuiltCorporaSplitIntoTheirOwnWords(t *testing.T) {
	for name, corpusWords := range map[string]func(testing.TB) []string{"arman": armanWords, "peyma": peymaWords} {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			own := map[[2]int]bool{}
			for _, word := range corpusWords(t) {
				if word == "" {
					text.WriteByte('\n')
					continue
				}
				if strings.Trim(word, ".،:؛؟!)»") != "" {
					text.WriteByte(' ')
				}
				word = strings.ReplaceAll(strings.Trim(word, " \u200c"), " ", "\u200c")
				own[[2]int{text.Len(), text.Len() + len(word)}] = true
				text.WriteString(word)
			}
			words, err := tokenize.Words(text.String())
			require.NoError(t, err)
			same := 0
			for word := range words {
				if own[[2]int{word.Start, word.End}] {
					same++
				}
			}
			share := 100 * float64(same) / float64(len(own))
			t.Logf("%.2f%% of %d words", share, len(own))
			assert.Greater(t, share, 99.8)
		})
	}
}
