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
	sentenceNames = []string{"sentenceid", "sentid", "sid", "sentenceidx", "sentenceindex", "sentenceno", "sentencenumber", "sentencenum", "sentno", "sentnum", "sentidx", "sentence", "sent", "شمارهجمله", "شناسهجمله", "جمله"}
	textNames     = []string{"text", "sentence", "tweet", "content", "body", "متن", "جمله"}

	goldNames      = append([]string{"gold", "goldtag", "goldlabel", "true", "truetag", "truelabel", "ytrue", "actual", "reference"}, tagNames...)
	predictedNames = []string{"predicted", "prediction", "pred", "predictedtag", "predictedlabel", "predtag", "predlabel", "ypred", "guess", "پیشبینی"}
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

type headerTest func(cells []string, separator byte, firstLine bool) bool

// findHeader looks for a row of column names before the first tagged row. What
// lies above it is a title.
func (r *reader) findHeader(lines []string, spreadsheet bool, isHeader headerTest) (l *layout, headerLine int) {
	const mostTitleLines, longestHeader = 20, 2000
	for i, line := range lines[:min(len(lines), mostTitleLines)] {
		if strings.HasPrefix(line, "# ") || len(line) > longestHeader {
			continue
		}
		for _, separator := range []byte(separators) {
			l := &layout{separator: separator, table: true}
			cells, _ := l.split(line)
			if len(cells) > 1 && slices.ContainsFunc(cells, r.tags.resembles) {
				return nil, 0
			}
			onlyColumn := spreadsheet && separator == ',' && !strings.ContainsAny(line, "; ")
			if (len(cells) > 1 || onlyColumn) && isHeader(cells, separator, i == 0) {
				l.header = slices.Clone(cells)
				return l, i
			}
		}
	}
	return nil, 0
}

// isCorpusHeader asks for more the likelier a title or a sentence could pass.
func isCorpusHeader(cells []string, separator byte, firstLine bool) bool {
	if slices.ContainsFunc(cells, isNumber) {
		return false
	}
	word, tag := columnNamed(cells, wordNames), columnNamed(cells, tagNames)
	if separator == ' ' {
		return word >= 0 && tag == len(cells)-1 && len(cells) <= 4 && (len(cells) == 2 || isASCII(cells[word]))
	}
	return word >= 0 && tag >= 0 || firstLine && (word >= 0 || tag >= 0 || columnNamed(cells, textNames) >= 0)
}
