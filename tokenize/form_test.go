package tokenize_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"

	"persner/tokenize"
)

// persianSpellings maps a word in the Persian form to other ways of typing it.
var persianSpellings = map[string][]string{
	"علی":           {"علي", "على", "عَلِیّ", "ﻋﻠﻲ", "ﻋﻠﯽ", "علـــی", "\u200fعلی\u200e", "\ufeffعلی\ufe0f", "ع\ufe76لی", " علی\u200c"},
	"کرمان":         {"كرمان", "ڪرمان"},
	"خانه":          {"خانهٔ", "خانۀ", "خانة", "خانە", "خانه\u200cٔ", "ﺧﺎﻧﮥ"},
	"آب":            {"ا\u0653ب", "ا\u064e\u0653ب", "ﺁﺏ", "ﺍ\u0653ب"},
	"رئیس":          {"ري\u0654يس", "ری\u0654یس", "رﺋﻴﺲ"},
	"مؤمن":          {"مو\u0654من"},
	"تأسیس":         {"تا\u0654سیس"},
	"اسلام":         {"إسلام", "اسﻼم", "ٱسلام"},
	"الله":          {"ﷲ", "اللّٰه"},
	"ریال":          {"﷼"},
	"کتاب\u200cها":  {"کتاب ها", "کتاب\u00a0ها", "کتاب\u200c \u200cها", "کتاب\u200bها", "کتاب\u00adها", "کتاب\u200c\u200fها"},
	"پ.ک.ک":         {"پ. ک. ک", "پ\u200c.\u200cک\u200c.\u200cک"},
	"ه.ق":           {"ه\u200d.ق", "هـ.ق"},
	"۱۴۰۲/۰۵":       {"1402/05", "١٤٠٢/٠٥", "۱4٠۲\u200f/05"},
	"MP3":           {"MP۳", "MP٣"},
	"Café":          {"Cafe\u0301", "Cafe\u200e\u0301", "Ca\u00adfé"},
	"ـ":             {"ـــ", "ـ\u200c"},
	"👨\u200d👩":      {"👨\u200d👩\u200d"},
	"क्\u200dष":     nil,
	"北京":            nil,
	"Москва":        nil,
	"\u200c":        nil,
	"\u064e":        nil,
	"":              nil,
	"https://t.me/": nil,
}

func TestPersianGivesOneSpelling(t *testing.T) {
	for want, others := range persianSpellings {
		for _, word := range append(others, want) {
			assert.Equal(t, want, tokenize.Persian.Apply(word), "%+q", word)
			assert.Equal(t, word, tokenize.Verbatim.Apply(word))
		}
	}
}

func TestNormalWordsDoNotAllocate(t *testing.T) {
	for word := range persianSpellings {
		assert.Zero(t, testing.AllocsPerRun(5, func() { tokenize.Persian.Apply(word) }), "%+q", word)
	}
}

// Saved models name their form. If this fails, add a form instead of changing the digest.
func TestPersianNeverChanges(t *testing.T) {
	assert.Equal(t, tokenize.Persian, tokenize.Form("persian-1"))
	assert.Equal(t, tokenize.Verbatim, tokenize.Form("verbatim"))
	hash := sha256.New()
	rangetable.Visit(rangetable.Assigned("13.0.0"), func(r rune) {
		if !unicode.In(r, unicode.Co, unicode.Cs, unicode.Han) {
			fmt.Fprintln(hash, tokenize.Persian.Apply("ی"+string(r)+"1"))
		}
	})
	for _, word := range wordSet(t, "triples") {
		fmt.Fprintln(hash, tokenize.Persian.Apply(word))
	}
	assert.Equal(t, "3b41fcd862ccdeeb", fmt.Sprintf("%.8x", hash.Sum(nil)))
}

func TestValidate(t *testing.T) {
	require.NoError(t, tokenize.Persian.Validate())
	require.NoError(t, tokenize.Verbatim.Validate())
	require.ErrorContains(t, tokenize.Form("persian-2").Validate(), `"persian-2"`)
	require.Error(t, tokenize.Form("").Validate())
}

// checkForm checks what holds for any word.
func checkForm(t *testing.T, word string) {
	t.Helper()
	normal := tokenize.Persian.Apply(word)
	require.Equal(t, word == "", normal == "")
	require.Equal(t, normal, tokenize.Persian.Apply(normal), "%+q", word)
	if strings.ContainsAny(normal, "آبپتaeé۱") && len(word) < 30 { // not left as it was, nor cut into runs by package norm
		require.Equal(t, normal, tokenize.Persian.Apply(norm.NFD.String(word)), "%+q", word)
		// A direction mark takes the word off the fast path.
		require.Equal(t, normal, tokenize.Persian.Apply("\u200f"+word), "%+q", word)
	}
}

func TestPersianIsStableOnAnyWord(t *testing.T) {
	for _, set := range []string{"awkward", "triples", "code_points"} {
		for _, word := range wordSet(t, set) {
			checkForm(t, word)
		}
	}
	for text := range randomTexts(3000) {
		checkForm(t, text)
	}
}

func FuzzPersian(f *testing.F) {
	for _, word := range wordSet(f, "awkward") {
		f.Add(word)
	}
	f.Add("e" + strings.Repeat("\u0301\u064e\u0323", 25))
	f.Fuzz(checkForm)
}
