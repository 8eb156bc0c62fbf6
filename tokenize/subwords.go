package tokenize

import (
	"strings"
	"unicode/utf8"
)

// Subwords cuts words into the pieces of a pretrained model's vocabulary.
// Get one from [LoadSubwords] or [UnmarshalSubwords]. It is safe for
// concurrent use.
type Subwords struct {
	vocabulary *vocabulary
	cutter     cutter

	// Tokens added after pretraining are cut out of a word first: some from
	// the word as it is, the others once it is normalised.
	addedRaw, addedNormal pieceIndex

	cache *pieceCache
}

// cutter is one family of tokenizers.
type cutter interface {
	normalize(text string) string
	appendPieces(dst []int32, normalized string) []int32
}

// newSubwords needs a vocabulary that passes validate.
func newSubwords(v *vocabulary) *Subwords {
	s := &Subwords{vocabulary: v, cache: newPieceCache()}
	switch v.Family {
	case familyWordPiece:
		s.cutter = newWordPiece(v)
	case familyUnigram:
		s.cutter = newUnigram(v)
	default:
		s.cutter = newByteBPE(v)
	}
	for _, id := range v.AddedRaw {
		s.addedRaw.add(v.pieces[id], id)
	}
	for _, id := range v.AddedNormal {
		s.addedNormal.add(s.cutter.normalize(v.pieces[id]), id)
	}
	return s
}

// AppendPieces appends the ids of word's pieces to dst. They are those that
// Hugging Face's tokenizers gives a word of a sentence that is already split,
// and there may be none, as for a lone ZWNJ. It applies no [Form].
//
// Text that spells a special piece, such as "[SEP]", is cut as any other text,
// and bytes that are not UTF-8 count as U+FFFD.
func (s *Subwords) AppendPieces(dst []int32, word string) []int32 {
	bucket := s.cache.bucket(word)
	if ids, ok := bucket.find(word); ok {
		return append(dst, ids...)
	}
	start := len(dst)
	dst = s.addedRaw.cutAround(dst, strings.ToValidUTF8(word, string(utf8.RuneError)), s.normalizeAndCut)
	bucket.store(word, dst[start:])
	return dst
}

func (s *Subwords) normalizeAndCut(dst []int32, text string) []int32 {
	return s.addedNormal.cutAround(dst, s.cutter.normalize(text), s.cutter.appendPieces)
}

// Start returns the id of the piece that opens a sequence: [CLS] or <s>.
func (s *Subwords) Start() int32 { return s.vocabulary.Start }

// End returns the id of the piece that closes a sequence: [SEP] or </s>.
func (s *Subwords) End() int32 { return s.vocabulary.End }

// Unknown returns the id of the piece for text that no other piece spells.
func (s *Subwords) Unknown() int32 { return s.vocabulary.Unknown }

// Len returns the number of pieces. Ids run from 0 to Len()-1.
func (s *Subwords) Len() int { return len(s.vocabulary.pieces) }

// Piece returns a piece as the checkpoint spells it, such as "##ها" or "▁کتاب",
// or "" for an id out of range.
func (s *Subwords) Piece(id int32) string {
	if !s.vocabulary.has(id) {
		return ""
	}
	return s.vocabulary.pieces[id]
}
