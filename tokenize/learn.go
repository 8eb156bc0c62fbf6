package tokenize

// WordPiece vocabularies made from a text's word counts, for models that are not pretrained elsewhere.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	learntPrefix = "##"
	learntRunes  = 100
	leastUses    = 2 // what occurs once is left to teach the unknown piece
)

// LearnWords returns a vocabulary of the commonest words, of at most size pieces.
// Any other word is unknown.
func LearnWords(counts map[string]int, size int) (*Subwords, error) {
	return learnt(commonest(partsOf(counts), strings.Compare), size)
}

// LearnSubwords returns a vocabulary of at most size pieces: the characters, and
// then what byte-pair encoding joins them into. A round joins many pairs at once.
func LearnSubwords(counts map[string]int, size int) (*Subwords, error) {
	type word struct {
		pieces []string
		uses   int
	}
	var words []word
	characters := map[string]int{}
	for part, uses := range partsOf(counts) {
		w := word{strings.Split(part, ""), uses}
		for i := range w.pieces {
			if i > 0 {
				w.pieces[i] = learntPrefix + w.pieces[i]
			}
			characters[w.pieces[i]] += uses
		}
		words = append(words, w)
	}
	pieces := commonest(characters, strings.Compare)
	for before := 0; before < len(pieces) && len(pieces) < size; {
		before = len(pieces)
		pairs := map[pair]int{}
		for _, w := range words {
			for i := 1; i < len(w.pieces); i++ {
				pairs[pair{w.pieces[i-1], w.pieces[i]}] += w.uses
			}
		}
		joined, order := chooseJoins(pairs, 8+len(pieces)/8)
		pieces = append(pieces, order...)
		for n, w := range words {
			for i := 1; i < len(w.pieces); i++ {
				if piece, chosen := joined[pair{w.pieces[i-1], w.pieces[i]}]; chosen {
					w.pieces = slices.Replace(w.pieces, i-1, i+1, piece)
				}
			}
			words[n] = w
		}
	}
	return learnt(pieces, size)
}

type pair [2]string

// chooseJoins takes, of the n commonest pairs, those that no commoner one can break up.
func chooseJoins(pairs map[pair]int, n int) (joined map[pair]string, order []string) {
	joined = map[pair]string{}
	lefts, rights := map[string]bool{}, map[string]bool{}
	ranked := commonest(pairs, func(a, b pair) int { return slices.Compare(a[:], b[:]) })
	for _, p := range ranked[:min(n, len(ranked))] {
		if !rights[p[0]] && !lefts[p[1]] {
			joined[p] = p[0] + p[1][len(learntPrefix):]
			lefts[p[0]], rights[p[1]], order = true, true, append(order, joined[p])
		}
	}
	return joined, order
}

// Extend returns a learnt vocabulary with the words added that it cannot spell
// and that occur more than once. The earlier pieces keep their ids.
func (s *Subwords) Extend(counts map[string]int) (*Subwords, error) {
	v := s.vocabulary
	if v.WordPiece != learntSettings || int(v.Trained) != len(v.pieces) {
		return nil, fmt.Errorf("tokenize: %w: only a learnt vocabulary can be extended", errors.ErrUnsupported)
	}
	unknown := partsOf(counts)
	maps.DeleteFunc(unknown, func(part string, _ int) bool { return !slices.Contains(s.AppendPieces(nil, part), v.Unknown) })
	return learnt(slices.Concat(v.pieces, commonest(unknown, strings.Compare)), maxPieces)
}

var learntSettings = wordPieceSettings{Lowercase: true, Prefix: learntPrefix, MaxRunes: learntRunes}

// partsOf counts what the longest-match search will be given.
func partsOf(counts map[string]int) map[string]int {
	cutter, parts := wordPiece{wordPieceSettings: learntSettings}, map[string]int{}
	for word, uses := range counts {
		for part := range bertParts(cutter.normalize(word)) {
			if len(part) <= learntRunes {
				parts[part] += uses
			}
		}
	}
	return parts
}

func commonest[K comparable](counts map[K]int, tie func(a, b K) int) []K {
	type entry struct {
		key  K
		uses int
	}
	var entries []entry
	for key, uses := range counts {
		if uses >= leastUses {
			entries = append(entries, entry{key, uses})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.uses != b.uses {
			return cmp.Compare(b.uses, a.uses)
		}
		return tie(a.key, b.key)
	})
	keys := make([]K, len(entries))
	for i, e := range entries {
		keys[i] = e.key
	}
	return keys
}

func learnt(pieces []string, size int) (*Subwords, error) {
	v := &vocabulary{Family: familyWordPiece, WordPiece: learntSettings, Start: 0, End: 1, Unknown: 2}
	seen := map[string]bool{}
	for i, piece := range append([]string{"[CLS]", "[SEP]", "[UNK]"}, pieces...) {
		if !seen[piece] && (len(v.pieces) < size || i <= int(v.Unknown)) {
			seen[piece], v.pieces = true, append(v.pieces, piece)
		}
	}
	v.Trained = int32(len(v.pieces))
	if err := v.validate(); err != nil {
		return nil, fmt.Errorf("tokenize: %w", err)
	}
	return newSubwords(v), nil
}
