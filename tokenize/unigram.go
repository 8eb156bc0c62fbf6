package tokenize

// SentencePiece's Unigram model, as XLM-R uses it: of all ways to spell a word
// in pieces, the one with the highest sum of scores. sugarme/tokenizer's is not
// used because it misses pieces over 20 bytes (ten Persian letters), scans the
// vocabulary on each call and caches without bound.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// metaspace is how a piece spells the space before a word.
const metaspace = "▁"

// unknownPenalty puts an unknown character below the rarest piece.
const unknownPenalty = 10

type unigramSettings struct {
	TrimLeft      bool    `json:"trim_left"`
	TrimRight     bool    `json:"trim_right"`
	SpaceRun      string  `json:"space_run"` // if not empty, it replaces two spaces or more
	SplitAtSpaces bool    `json:"split_at_spaces"`
	UnknownScore  float64 `json:"unknown_score"`
}

type unigram struct {
	unigramSettings
	charMap charMap
	index   pieceIndex
	scores  []float64
	unknown int32
}

var spaceRun = regexp.MustCompile(" {2,}")

func newUnigram(v *vocabulary) *unigram {
	index := v.trainedIDs()
	for _, id := range v.specialIDs() {
		delete(index.ids, v.pieces[id])
	}
	return &unigram{unigramSettings: v.Unigram, charMap: v.charMap, index: index, scores: v.scores, unknown: v.Unknown}
}

func (u *unigram) normalize(text string) string {
	text = u.charMap.apply(text)
	if u.TrimLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if u.TrimRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	if u.SpaceRun != "" {
		text = spaceRun.ReplaceAllLiteralString(text, u.SpaceRun)
	}
	return text
}

func (u *unigram) appendPieces(dst []int32, text string) []int32 {
	if !u.SplitAtSpaces {
		return u.appendParts(dst, strings.ReplaceAll(text, " ", metaspace))
	}
	for field := range strings.FieldsSeq(text) {
		dst = u.appendParts(dst, field)
	}
	return dst
}

// appendParts cuts text before each metaspace, and gives the first part one too.
func (u *unigram) appendParts(dst []int32, text string) []int32 {
	for part := range strings.SplitSeq(strings.TrimPrefix(text, metaspace), metaspace) {
		dst = u.appendBest(dst, metaspace+part)
	}
	return dst
}

// spelling is the best way found to spell a prefix of the text.
type spelling struct {
	score float64
	size  int32 // of its last piece; 0 while there is none
	id    int32
}

// appendBest is Viterbi's algorithm. Of equal spellings it keeps the one found
// first, as Hugging Face does.
func (u *unigram) appendBest(dst []int32, text string) []int32 {
	var buffer [64]spelling
	best := slices.Grow(buffer[:0], len(text)+1)[:len(text)+1]
	for start, r := range text {
		offer := func(size int, id int32, score float64) {
			score += best[start].score
			if to := &best[start+size]; to.size == 0 || score > to.score {
				*to = spelling{score: score, size: int32(size), id: id}
			}
		}
		known := false
		u.index.prefixes(text[start:], func(size int, id int32) {
			known = known || size == utf8.RuneLen(r)
			offer(size, id, u.scores[id])
		})
		if !known {
			offer(utf8.RuneLen(r), u.unknown, u.UnknownScore)
		}
	}
	first := len(dst)
	for end := len(text); end > 0; end -= int(best[end].size) {
		// Unknown characters side by side make one piece.
		if id := best[end].id; id != u.unknown || len(dst) == first || dst[len(dst)-1] != id {
			dst = append(dst, id)
		}
	}
	slices.Reverse(dst[first:])
	return dst
}
