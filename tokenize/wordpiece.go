package tokenize

// BERT's tokenizer. The longest-match search is sugarme/tokenizer's. The steps
// before it are written here because sugarme's lose a word that starts with
// ZWNJ, strip accents without decomposing, and panic on "İ".

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/model"
	"github.com/sugarme/tokenizer/model/wordpiece"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

type wordPieceSettings struct {
	Clean        bool   `json:"clean"`
	SpaceChinese bool   `json:"space_chinese"`
	StripAccents bool   `json:"strip_accents"`
	Lowercase    bool   `json:"lowercase"`
	Prefix       string `json:"prefix"`    // of a piece that continues a word
	MaxRunes     int    `json:"max_runes"` // a longer word is unknown
}

type wordPiece struct {
	wordPieceSettings
	model   wordpiece.WordPiece
	unknown int32
}

func newWordPiece(v *vocabulary) *wordPiece {
	ids := make(model.Vocab, v.Trained)
	// Build copies what the map holds into a reverse map that nothing here
	// needs, so the map is filled afterwards.
	built := wordpiece.NewWordPieceBuilder().Vocab(&ids).UnkToken(v.pieces[v.Unknown]).
		ContinuingSubwordPrefix(v.WordPiece.Prefix).MaxInputCharsPerWord(v.WordPiece.MaxRunes).Build()
	for id, piece := range v.pieces[:v.Trained] {
		ids[piece] = id
	}
	return &wordPiece{wordPieceSettings: v.WordPiece, model: built, unknown: v.Unknown}
}

func (w *wordPiece) normalize(text string) string {
	if w.Clean {
		text = strings.Map(cleanForBERT, text)
	}
	if w.SpaceChinese && strings.ContainsFunc(text, isChinese) {
		var spaced strings.Builder
		for _, r := range text {
			if isChinese(r) {
				spaced.WriteString(" " + string(r) + " ")
			} else {
				spaced.WriteRune(r)
			}
		}
		text = spaced.String()
	}
	if w.StripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if w.Lowercase {
		// İ is the one letter whose lower case is two characters.
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

func (w *wordPiece) appendPieces(dst []int32, text string) []int32 {
	for part := range bertParts(text) {
		dst = w.appendMatches(dst, part)
	}
	return dst
}

// bertParts cuts text at spaces and around each punctuation mark.
func bertParts(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for part := range strings.FieldsSeq(text) {
			for part != "" {
				size := strings.IndexFunc(part, isBERTPunctuation)
				if size < 0 {
					size = len(part)
				} else if size == 0 {
					_, size = utf8.DecodeRuneInString(part)
				}
				if !yield(part[:size]) {
					return
				}
				part = part[size:]
			}
		}
	}
}

func (w *wordPiece) appendMatches(dst []int32, part string) []int32 {
	tokens, err := w.model.Tokenize(part)
	if err != nil { // it needed the unknown piece, and that was added after pretraining
		return append(dst, w.unknown)
	}
	for _, token := range tokens {
		dst = append(dst, int32(token.Id))
	}
	return dst
}

// Hugging Face takes BERT's character categories from Unicode 8. To it a newer
// character has none, and a few older ones have one that they have since lost.
var unicode8 = rangetable.Assigned("8.0.0")

func inUnicode8(r rune, categories ...*unicode.RangeTable) bool {
	return unicode.In(r, categories...) && unicode.Is(unicode8, r)
}

func cleanForBERT(r rune) rune {
	switch {
	case r == '\t', r == '\n', r == '\r':
		return ' '
	case r == utf8.RuneError, inUnicode8(r, unicode.Cc, unicode.Cf, unicode.Co):
		return -1
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

func dropAccent(r rune) rune {
	switch r {
	case 0x1734, 0x1171e:
		return -1
	case 0x1885, 0x1886, 0xa9bd, 0x111c9:
		return r
	}
	if inUnicode8(r, unicode.Mn) {
		return -1
	}
	return r
}

func isBERTPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return shortClasses[r] == classPunct
	}
	return r == 0x166d || r == 0x111c9 || inUnicode8(r, unicode.P)
}

func isChinese(r rune) bool {
	return 0x3400 <= r && r <= 0x4dbf || 0x4e00 <= r && r <= 0x9fff || 0xf900 <= r && r <= 0xfaff ||
		0x20000 <= r && r <= 0x2a6df || 0x2a700 <= r && r <= 0x2b81f ||
		0x2b920 <= r && r <= 0x2ceaf || 0x2f800 <= r && r <= 0x2fa1f
}
