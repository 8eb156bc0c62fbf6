package dataset

import (
	"slices"
	"strings"
	"unicode"

	"persner/tokenize"
)

// Names of columns, in lower case and without what is not a letter. The earlier
// name wins where a header has two, as with "token" and "text".
var (
	wordNames     = []string{"word", "token", "form", "words", "tokens", "کلمه", "واژه", "توکن", "کلمات", "text", "متن"}
	tagNames      = []string{"nertag", "nertags", "ner", "nerlabel", "ne", "netag", "iob", "bio", "biotag", "iobtag", "label", "tag", "labels", "tags", "gold", "entity", "برچسب", "تگ", "موجودیت"}
	sentenceNames = []string{"sentenceid", "sentid", "sentenceidx", "sentenceno", "sentencenumber", "sentence", "sent", "شمارهجمله", "شناسهجمله", "جمله"}
	textNames     = []string{"text", "sentence", "متن", "جمله"}
)

// columnNamed returns the column of a header that has one of the names, or -1.
func columnNamed(header, names []string) int {
	plain := make([]string, len(header))
	for i, cell := range header {
		plain[i] = strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, tokenize.Persian.Apply(cell))
	}
	for _, name := range names {
		if i := slices.Index(plain, name); i >= 0 {
			return i
		}
	}
	return -1
}

// findHeader looks for a row of column names before the first tagged row. What
// lies above it is a title.
func (r *reader) findHeader(lines []string) (l *layout, headerLine int) {
	const mostTitleLines, longestHeader = 20, 2000
	for i, line := range lines[:min(len(lines), mostTitleLines)] {
		if strings.HasPrefix(line, "# ") || len(line) > longestHeader {
			continue
		}
		for _, separator := range []byte(separators) {
			l := &layout{splitter: splitter{separator: separator, table: true}}
			cells, _ := l.split(line)
			if len(cells) > 1 && slices.ContainsFunc(cells, r.tags.resembles) {
				return nil, 0
			}
			if r.isHeader(cells, separator, i) {
				l.header = slices.Clone(cells)
				return l, i
			}
		}
	}
	return nil, 0
}

func (r *reader) isHeader(cells []string, separator byte, line int) bool {
	if len(cells) < 2 {
		return false
	}
	word, tag := columnNamed(cells, wordNames) >= 0, columnNamed(cells, tagNames) >= 0
	if separator == ' ' {
		// A title or a sentence may well mention words and tags.
		return word && tag && len(cells) <= 4 && columnNamed(cells[len(cells)-1:], tagNames) == 0 && !r.opts.Pool ||
			word && tag && len(cells) == 2
	}
	return word && tag || line == 0 && (word || tag || columnNamed(cells, textNames) >= 0)
}
