package rawtext

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/internal/textfile"
)

var markup = map[string]string{
	"'''a''' ''b'' '''''c''''' O'Brien":                    "a b c O'Brien",
	"[[a]] [[b|c]] [[کتاب]]\u200cها [[d|]] [[e#f|g|h]]":    "a c کتاب\u200cها d g|h",
	"a[[پرونده:b.jpg|thumb|c [[d|e]] [http://f.ir g]]]h":   "ah",
	"[[ File : a]][[تصوير:b]][[رده:c|d]][[category:e]]f":   "f",
	"[[:رده:a]] [[en:b]][[zh-yue:c]][[:en:d|e]] [[Up: f]]": "رده:a e Up: f",
	"[https://a.ir/b c d] [//e.ir][f] http://g.ir":         "c d [f] http://g.ir",
	"a{{b|c={{d}}|{{{e|}}}\n|f}}g {{{{{h}}}}}{i}":          "ag {i}",
	"a{{سخ}}b می{{فم}}رود":                                 "a b می\u200cرود",
	"a ({{b}}؛ {{c}}) d (e)":                               "a d (e)",
	"a {{b [[c d]] e]] f}} g}} [[h\ni":                     "a g h\ni",
	"a {{b\nc":                                             "a b\nc",
	`a<ref name=b/>c<REF name="d">e }} {{f</Ref >g`:        "acg",
	"a<ref>b":                "ab",
	"a<!-- [[b\n -->c<!-- d": "ac",
	"a<br />b <small>c</small><math>\\frac{{d}}</math>": "a b c",
	"1 < 2 > 0, a<b and <vector>":                       "1 < 2 > 0, a<b and <vector>",
	"<nowiki>[[a]] ''b''</nowiki>":                      "[[a]] ''b''",
	"a\n:{| b\n|c\n{|\n|d\n|}\ne\n|}\nf":                "a\nf",
	"{{start}}\n|-\n! a\n| [[b]] || c\n|}\nd":           "d",
	"{|\n| a\n{{end}}\n== b ==\nc":                      "c",
	"== a ==\n* b\n#: c\n----\n\n\nd":                   "b\nc\nd",
	"__NOTOC____بی\u200cفهرست__a __init__":              "a __init__",
	"a&nbsp;b&zwnj;c &#1705; &amp;lt; &lt;b&gt;":        "a b\u200cc ک &lt; <b>",
	"a?b=1&copy=2&section":                              "a?b=1&copy=2&section",
}

func TestStripMarkup(t *testing.T) {
	for wikitext, want := range markup {
		assert.Equal(t, want, StripMarkup(wikitext), wikitext)
	}
}

// Quadratic work on these would outlast the test's time limit.
func TestBracketsThatNeverCloseAreCheap(t *testing.T) {
	for _, pair := range [][2]string{{"{{a", "}}"}, {"[[a", "]]"}, {"<ref>", "</"}, {"<", ""}, {"[http://", ""}, {"__A", ""}, {"(", " "}} {
		const n = 100_000
		assert.LessOrEqual(t, len(StripMarkup(strings.Repeat(pair[0], n)+strings.Repeat(pair[1], n))), n*len(pair[0]+pair[1]))
	}
}

func FuzzStripMarkup(f *testing.F) {
	for wikitext := range markup {
		f.Add(wikitext)
	}
	f.Fuzz(func(t *testing.T, wikitext string) {
		plain := StripMarkup(wikitext)
		require.NotContains(t, plain, "\n\n")
		require.True(t, textfile.IsText(plain) || !textfile.IsText(wikitext))
	})
}
