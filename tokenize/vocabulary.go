package tokenize

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Limits on a tokenizer, far above those of any published model.
const (
	maxPieces     = 1 << 22
	maxPieceBytes = 1024
	maxWordRunes  = 1024 // for WordPiece, whose time grows with the cube of a word's length
)

var errTooManyPieces = fmt.Errorf("more pieces than the limit of %d", maxPieces)

const (
	familyWordPiece = "WordPiece"
	familyUnigram   = "Unigram"
	familyBPE       = "BPE"
)

// vocabulary is all that defines a tokenizer, whatever file it came from.
// Its exported fields are the JSON header of the binary form, so their names
// are fixed.
type vocabulary struct {
	Family  string `json:"family"`
	Start   int32  `json:"start"`
	End     int32  `json:"end"`
	Unknown int32  `json:"unknown"`

	// Ids from Trained on were added after pretraining: the cutter lacks them.
	Trained     int32   `json:"trained"`
	Special     []int32 `json:"special,omitempty"`
	AddedRaw    []int32 `json:"added_raw,omitempty"`
	AddedNormal []int32 `json:"added_normal,omitempty"`

	WordPiece wordPieceSettings `json:"wordpiece,omitzero"`
	Unigram   unigramSettings   `json:"unigram,omitzero"`
	BPE       bpeSettings       `json:"bpe,omitzero"`

	pieces  []string
	scores  []float64 // Unigram: each trained piece's log-probability
	charMap []byte    // Unigram: SentencePiece's normalisation rules, if any
	merges  []merge   // BPE: the first applies first
}

func (v *vocabulary) has(id int32) bool { return 0 <= id && int(id) < len(v.pieces) }

// specialIDs returns the pieces that stand for no text.
func (v *vocabulary) specialIDs() []int32 {
	return append([]int32{v.Start, v.End, v.Unknown}, v.Special...)
}

// trainedIDs maps each trained piece to its id. Of equal pieces the last wins.
func (v *vocabulary) trainedIDs() pieceIndex {
	index := pieceIndex{ids: make(map[string]int32, v.Trained)}
	for id, piece := range v.pieces[:v.Trained] {
		index.add(piece, int32(id))
	}
	return index
}

// validate checks all that the cutters take for granted.
func (v *vocabulary) validate() error {
	if len(v.pieces) > maxPieces {
		return errTooManyPieces
	}
	if id := slices.IndexFunc(v.pieces, func(p string) bool { return len(p) > maxPieceBytes }); id >= 0 {
		return fmt.Errorf("piece %d is longer than the limit of %d bytes", id, maxPieceBytes)
	}
	if v.Trained < 0 || int(v.Trained) > len(v.pieces) {
		return fmt.Errorf("%d of %d pieces are said to be trained", v.Trained, len(v.pieces))
	}
	ids := slices.Concat(v.specialIDs(), v.AddedRaw, v.AddedNormal)
	for _, m := range v.merges {
		ids = append(ids, m.left, m.right, m.result)
	}
	if i := slices.IndexFunc(ids, func(id int32) bool { return !v.has(id) }); i >= 0 {
		return fmt.Errorf("id %d is not among the %d pieces", ids[i], len(v.pieces))
	}
	scored := 0
	switch v.Family {
	case familyWordPiece:
		if n := v.WordPiece.MaxRunes; n < 0 || n > maxWordRunes {
			return fmt.Errorf("max_input_chars_per_word is %d, and the limit is %d", n, maxWordRunes)
		}
	case familyUnigram:
		scored = int(v.Trained)
	case familyBPE:
	default:
		return unsupported("model", v.Family)
	}
	if len(v.scores) != scored || slices.ContainsFunc(v.scores, func(s float64) bool { return !(math.Abs(s) <= math.MaxFloat32) }) {
		return errors.New("the pieces' scores are missing or out of range")
	}
	return charMap(v.charMap).validate()
}

// unsupported refuses a part of a tokenizer by name.
func unsupported(part, name string) error {
	return fmt.Errorf("%w: %s %q; the tokenizers of BERT, XLM-R and RoBERTa work", errors.ErrUnsupported, part, name)
}
