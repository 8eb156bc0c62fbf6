package tokenize_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/tokenize"
)

func split(tb testing.TB, text string) [][]string {
	tb.Helper()
	sentences, err := tokenize.Split(text)
	require.NoError(tb, err)
	texts := make([][]string, len(sentences))
	for i, sentence := range sentences {
		for _, word := range sentence {
			texts[i] = append(texts[i], word.Text)
		}
	}
	return texts
}

func TestStoredCases(t *testing.T) {
	data, err := os.ReadFile("testdata/words.jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(data) {
		var c struct {
			Case, Text string
			Sentences  [][]string
		}
		require.NoError(t, json.Unmarshal(line, &c))
		assert.Equal(t, c.Sentences, split(t, c.Text), c.Case)
	}
}

// splitCases hold a text and its words, with "|" between words and "¶" between sentences.
var splitCases = []struct{ name, text, want string }{
	{"empty", "", ""},
	{"only invisible", "\u200c\u200f \ufeff\ufe0f", ""},
	{"ZWNJ at a word's edge", "\u200cتهران\u200c، \u200c\u200cشیراز\u200c", "تهران|،|شیراز"},
	{"marks stay on their word", "مُحَمَّدٌ خانهٔ تهـــرانـ", "مُحَمَّدٌ|خانهٔ|تهـــرانـ"},
	{"soft hyphen as a half space", "سال\u00adها", "سال\u00adها"},
	{"control characters", "تهران\x00بزرگ\x1b[0m", "تهران|بزرگ|[|0m"},
	{"tatweel as a dash", "تهران ـ ایرنا ۱۳۴۰ـ۱۳۵۰", "تهران|ـ|ایرنا|۱۳۴۰|ـ|۱۳۵۰"},
	{"hyphen", "تهران-ایرنا_قم ۲-۱ 2020-01-05 Berners-Lee", "تهران|-|ایرنا|_|قم|۲-۱|2020-01-05|Berners|-|Lee"},
	{"dropped spaces", "حدود30میلیون ۱۳۹۵ش SNPها ۶۰٪ $5", "حدود|30|میلیون|۱۳۹۵|ش|SNP|ها|۶۰|٪|$|5"},
	{"ZWNJ joins scripts", "۱۲۵\u200cام SNP\u200cها", "۱۲۵\u200cام|SNP\u200cها"},
	{"Persian comma in numbers", "۲۶،۷۵۰ و ۱،۲ و ۱۳۹۸،۱۳۹۹", "۲۶،۷۵۰|و|۱|،|۲|و|۱۳۹۸|،|۱۳۹۹"},
	{"other scripts", "O'Brien's MP3 AT&T snake_case Cafe\u0301 Москва 北京 हिन्दी", "O'Brien's|MP3|AT&T|snake_case|Cafe\u0301|Москва|北京|हिन्दी"},
	{"repeated marks", "عالی!!! *** ((نه))", "عالی|!!!¶***|(|(|نه|)|)"},
	{"blessings", "امام رضا(ع) و خمینی (ره) (الف)", "امام|رضا|(ع)|و|خمینی|(ره)|(|الف|)"},

	{"detached suffixes", "کتاب ها بزرگ تر ها خامنه ای رفته اند بین المللی", "کتاب ها|بزرگ تر ها|خامنه ای|رفته اند|بین المللی"},
	{"a suffix after two spaces", "کتاب  ها و  ", "کتاب  ها|و"},
	{"not suffixes", "خشک و تر که ای مرد ای وطن کتاب هادی کتاب\tها ترزا می گفت", "خشک|و|تر|که|ای|مرد|ای|وطن|کتاب|هادی|کتاب|ها|ترزا|می|گفت"},
	{"letter name, not suffix", "شبکه ای بی سی شبکه ای.بی.سی شبکه ای. بی. سی", "شبکه|ای|بی|سی|شبکه|ای.بی.سی|شبکه|ای.|بی.|سی"},
	{"suffix before a full stop", "تو رفته ای. بله", "تو|رفته ای|.¶بله"},

	{"acronyms", "بی.بی.سی و ه\u200d.ش و هـ.ق. و آ.ث.میلان و U.S. و e.g. آن", "بی.بی.سی|و|ه\u200d.ش|و|هـ.ق.|و|آ.ث.|میلان|و|U.S.|و|e.g.|آن"},
	{"initials", "جان اف. کندی و Dr. J. Smith و ام. دی. ان. آمد", "جان|اف.|کندی|و|Dr.|J.|Smith|و|ام.|دی.|ان.|آمد"},
	{"a letter name that is a word", "در زد. او آمد", "در|زد|.¶او|آمد"},
	{"an initial needs a name", "گروه ب.", "گروه|ب|."},

	{"links", "(https://fa.wikipedia.org/wiki/تهران_(شهر))، www.my-site.ir و t.me/irna.", "(|https://fa.wikipedia.org/wiki/تهران_(شهر)|)|،|www.my-site.ir|و|t.me/irna|."},
	{"host before Persian", "www.irna.irاست Entekhab.ir and/or", "www.irna.ir|است|Entekhab.ir|and|/|or"},
	{"mail", "<a.b-c+d@mail.example.com>. a@b", "<|a.b-c+d@mail.example.com|>|.¶a|@b"},
	{"tags", "#ایران۱۴۰۰#تهران @ali.daei: # @ C#", "#ایران۱۴۰۰|#تهران|@ali.daei|:|#|@|C|#"},
	{"emoji", "😀😀🇮🇷🇮🇷👍🏽❤️1️⃣ 😀\u200cها", "😀|😀|🇮🇷|🇮🇷|👍🏽|❤️|1️⃣|😀|ها"},
	{"smileys", "خوب :))) بد :( گفت:(نه)", "خوب|:)))|بد|:(|گفت|:|(|نه|)"},

	{"no space after a full stop", "خوب است.این هم", "خوب|است|.¶این|هم"},
	{"several end marks", "چرا؟! نه. بله", "چرا|؟|!¶نه|.¶بله"},
	{"ellipsis", "سیب و... را خرید… و رفت", "سیب|و|...|را|خرید|…|و|رفت"},
	{"list number", "۱. تهران. ۲. قم در ۱۴۰۰. بله", "۱|.|تهران|.¶۲|.|قم|در|۱۴۰۰|.¶بله"},
	{"closing quote", `گفت: «رفتم.» "بله." نه`, `گفت|:|«|رفتم|.|»¶"|بله|.|"¶نه`},
	{"quoted question", `پرسید:"چرا؟" سپس رفت`, `پرسید|:|"|چرا|؟|"¶سپس|رفت`},
	{"title with a question", "فیلم «کجاست؟» را (!) دید", "فیلم|«|کجاست|؟|»|را|(|!|)|دید"},
	{"comma after a question", "چرا؟، زیرا", "چرا|؟|،|زیرا"},
	{"emoji after the end", "عالی! 😀 بعد", "عالی|!|😀¶بعد"},
	{"line breaks", "یک\nدو\r\n\r\nسه\u2028.\nکتاب\nها", "یک¶دو¶سه¶.¶کتاب¶ها"},
}

func TestSplit(t *testing.T) {
	for _, c := range splitCases {
		var sentences []string
		for _, words := range split(t, c.text) {
			sentences = append(sentences, strings.Join(words, "|"))
		}
		assert.Equal(t, c.want, strings.Join(sentences, "¶"), c.name)
	}
}

// sampleText has every kind of word.
func sampleText() string {
	var texts []string
	for _, c := range splitCases {
		texts = append(texts, c.text)
	}
	return strings.Join(texts, "\n")
}

func TestInvalidUTF8IsAnErrorWithItsPosition(t *testing.T) {
	for text, offset := range map[string]int{"\xff": 0, "آب \xd8": 5, "\ufffd\xed\xa0\x80": 3} {
		_, err := tokenize.Split(text)
		var invalid *tokenize.InvalidUTF8Error
		require.ErrorAs(t, err, &invalid)
		assert.Equal(t, offset, invalid.Offset)
	}
}

func TestWordsCanStopAndStartAgain(t *testing.T) {
	words, err := tokenize.Words("یک دو. سه")
	require.NoError(t, err)
	for word := range words {
		assert.Equal(t, tokenize.Word{Text: "یک", End: 4}, word)
		break
	}
	assert.Len(t, slices.Collect(words), 4)
}

func TestWordsDoNotAllocate(t *testing.T) {
	words, err := tokenize.Words(sampleText() + " ﷺ. (ﻉ) كتاب هاي")
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(5, func() { words(func(tokenize.Word) bool { return true }) }))
}

func TestAppendingToASentenceLeavesTheNextAlone(t *testing.T) {
	sentences, err := tokenize.Split(strings.Repeat("آب\n", 50))
	require.NoError(t, err)
	for _, sentence := range sentences {
		assert.Equal(t, "آب", append(sentence, tokenize.Word{})[0].Text)
	}
}

// longUnits, repeated, make each rule read as far as it can.
var longUnits = []string{
	"ب", "a", "۱", "北", ".", "@", "#a", "a-", "a.", "a@", "a@a.", "1،", "ب.", "ای. ", "ها ", "(", "(ب", ":(", "a://",
	"ـ", "\u064e", "\u200c", "\u200f", "ب\u200f", "😀\u200d", "🇮", "ﷺ.", " ",
}

func TestLongRunsAreCutWithoutLoss(t *testing.T) {
	for _, unit := range longUnits {
		checkWords(t, "x"+strings.Repeat(unit, 3*tokenize.MaxWordBytes)+"x")
	}
	assert.Len(t, split(t, strings.Repeat("a", tokenize.MaxWordBytes))[0], 1)
	assert.Len(t, split(t, strings.Repeat("a", tokenize.MaxWordBytes+1))[0], 2)
	assert.Len(t, split(t, strings.Repeat("تهران ", 100_000)), 1, "length alone ends no sentence")
}

func isUnseen(r rune) bool {
	return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Variation_Selector) || 0xe0020 <= r && r <= 0xe007f
}

// checkWords checks what holds for any text.
func checkWords(t *testing.T, text string) {
	t.Helper()
	words, err := tokenize.Words(text)
	require.Equal(t, utf8.ValidString(text), err == nil)
	if err != nil {
		return
	}
	previous := tokenize.Word{Last: true}
	for word := range words {
		require.Equal(t, text[word.Start:word.End], word.Text)
		require.Empty(t, strings.TrimFunc(text[previous.End:word.Start], isUnseen), "lost between words of %+q", text)
		require.NotEmpty(t, strings.TrimFunc(word.Text, isUnseen), "in %+q", text)
		require.True(t, utf8.ValidString(word.Text))
		require.Equal(t, strings.TrimSpace(word.Text), word.Text)
		require.NotContains(t, word.Text, "\n")
		require.LessOrEqual(t, len(word.Text), tokenize.MaxWordBytes)
		previous = word
	}
	require.Empty(t, strings.TrimFunc(text[previous.End:], isUnseen), "lost at the end of %+q", text)
	require.True(t, previous.Last)
}

func TestRandomTextSlicesIntoItsWords(t *testing.T) {
	for text := range randomTexts(3000) {
		checkWords(t, text)
	}
}

func FuzzWords(f *testing.F) {
	for _, c := range splitCases {
		f.Add(c.text)
	}
	f.Fuzz(checkWords)
}
