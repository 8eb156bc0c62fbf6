package tokenize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// tokenizerFile is tokenizer.json. Truncation, padding and decoding do not
// bear on a word's ids, so they are not read.
type tokenizerFile struct {
	Added         []addedToken `json:"added_tokens"`
	Normalizer    component    `json:"normalizer"`
	PreTokenizer  component    `json:"pre_tokenizer"`
	PostProcessor component    `json:"post_processor"`
	Model         modelSection `json:"model"`
}

type modelSection struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"`
	Merges       []mergePair     `json:"merges"`
	UnknownName  tokenName       `json:"unk_token"`
	UnknownID    *int32          `json:"unk_id"`
	Prefix       string          `json:"continuing_subword_prefix"`
	Suffix       string          `json:"end_of_word_suffix"`
	MaxRunes     int             `json:"max_input_chars_per_word"`
	Dropout      float64         `json:"dropout"`
	ByteFallback bool            `json:"byte_fallback"`
	FuseUnknown  bool            `json:"fuse_unk"`
	IgnoreMerges bool            `json:"ignore_merges"`
}

// family returns the model's type, which older files leave to its fields to show.
func (m *modelSection) family() string {
	switch {
	case m.Type != "":
		return m.Type
	case m.Merges != nil:
		return familyBPE
	case m.UnknownID != nil:
		return familyUnigram
	case m.MaxRunes > 0:
		return familyWordPiece
	}
	return "none"
}

func parseTokenizerJSON(data []byte, config *tokenizerConfig) (*vocabulary, error) {
	var file tokenizerFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	v := &vocabulary{Family: file.Model.family()}
	var err error
	switch {
	case file.Model.ByteFallback:
		err = unsupported(v.Family+" option", "byte_fallback")
	case v.Family == familyWordPiece:
		err = file.readWordPiece(v, config)
	case v.Family == familyUnigram:
		err = file.readUnigram(v)
	case v.Family == familyBPE:
		err = file.readBPE(v)
	default:
		err = unsupported("model", v.Family)
	}
	if err != nil {
		return nil, err
	}
	v.Trained = int32(len(v.pieces))

	added := make(map[int32]addedToken, len(file.Added))
	for _, token := range file.Added {
		added[token.ID] = token
	}
	if err := v.addTokens(added); err != nil {
		return nil, err
	}
	start, end, err := file.PostProcessor.frame()
	if err != nil {
		return nil, err
	}
	unknown := cmp.Or(file.Model.UnknownName, config.Unknown)
	if id := file.Model.UnknownID; id != nil && v.has(*id) {
		unknown = tokenName(v.pieces[*id])
	}
	return v, v.findSpecial(cmp.Or(start, config.Start), cmp.Or(end, config.End), unknown)
}

func (f *tokenizerFile) readWordPiece(v *vocabulary, config *tokenizerConfig) error {
	v.WordPiece = wordPieceSettings{Prefix: f.Model.Prefix, MaxRunes: f.Model.MaxRunes}
	normalizers, err := f.Normalizer.match("normalizer", "BertNormalizer?")
	if err != nil {
		return err
	}
	if !config.isBERT() {
		config = &tokenizerConfig{}
	}
	if normalizers[0].Type != "" {
		normalizers[0].readBERTNormalizer(&v.WordPiece, config)
	}
	if _, err := f.PreTokenizer.match("pre-tokenizer", "BertPreTokenizer"); err != nil {
		return err
	}
	_, err = f.Model.readNumberedPieces(v)
	return err
}

func (f *tokenizerFile) readUnigram(v *vocabulary) error {
	normalizers, err := f.Normalizer.match("normalizer", "Precompiled?", "Strip?", "Replace?")
	if err != nil {
		return err
	}
	preTokenizers, err := f.PreTokenizer.match("pre-tokenizer", "WhitespaceSplit?", "Metaspace")
	if err != nil {
		return err
	}
	strip, replace, meta := normalizers[1], normalizers[2], preTokenizers[1]
	if replace.Type != "" && (replace.Pattern.Regex != spaceRun.String() || replace.Content != " " && replace.Content != metaspace) {
		return unsupported("normalizer that replaces", replace.Pattern.Regex+replace.Pattern.String)
	}
	if meta.Replacement != metaspace || !valueOr(meta.AddPrefixSpace, true) || !valueOr(meta.Split, true) || cmp.Or(meta.PrependScheme, "always") != "always" {
		return unsupported("pre-tokenizer that does not start each word with ▁", meta.Type)
	}
	var pieces []scoredPiece
	if err := json.Unmarshal(f.Model.Vocab, &pieces); err != nil {
		return fmt.Errorf("vocab: %w", err)
	}
	if len(pieces) == 0 {
		return errors.New("the vocabulary is empty")
	}
	for _, p := range pieces {
		v.pieces, v.scores = append(v.pieces, p.piece), append(v.scores, p.score)
	}
	v.charMap = normalizers[0].CharMap
	v.Unigram = unigramSettings{
		TrimLeft: strip.StripLeft, TrimRight: strip.StripRight, SpaceRun: replace.Content,
		SplitAtSpaces: preTokenizers[0].Type != "", UnknownScore: slices.Min(v.scores) - unknownPenalty,
	}
	return nil
}

func (f *tokenizerFile) readBPE(v *vocabulary) error {
	if _, err := f.Normalizer.match("normalizer"); err != nil {
		return err
	}
	// add_prefix_space is not read: words that are already split always need it.
	preTokenizers, err := f.PreTokenizer.match("pre-tokenizer", "ByteLevel")
	if err != nil {
		return err
	}
	m := &f.Model
	for _, option := range []struct {
		name string
		set  bool
	}{
		{"continuing_subword_prefix", m.Prefix != ""}, {"end_of_word_suffix", m.Suffix != ""},
		{"dropout", m.Dropout != 0}, {"fuse_unk", m.FuseUnknown}, {"ignore_merges", m.IgnoreMerges},
		{"use_regex=false", !valueOr(preTokenizers[0].UseRegex, true)},
	} {
		if option.set {
			return unsupported("BPE option", option.name)
		}
	}
	ids, err := m.readNumberedPieces(v)
	if err != nil {
		return err
	}
	for _, pair := range m.Merges {
		left, hasLeft := ids[pair[0]]
		right, hasRight := ids[pair[1]]
		result, hasResult := ids[pair[0]+pair[1]]
		if !hasLeft || !hasRight || !hasResult {
			return fmt.Errorf("merge %q needs a piece that the vocabulary lacks", pair)
		}
		v.merges = append(v.merges, merge{left: left, right: right, result: result})
	}
	v.BPE.DropUnknown = m.UnknownName == ""
	return nil
}

// readNumberedPieces reads a vocabulary that maps pieces to ids. An id that it
// skips, as it does where vocab.txt had a line twice, gets the piece "".
func (m *modelSection) readNumberedPieces(v *vocabulary) (map[string]int32, error) {
	var ids map[string]int32
	if err := json.Unmarshal(m.Vocab, &ids); err != nil {
		return nil, fmt.Errorf("vocab: %w", err)
	}
	for piece, id := range ids {
		if id < 0 || int(id) >= 2*len(ids) {
			return nil, fmt.Errorf("piece %q has id %d in a vocabulary of %d", piece, id, len(ids))
		}
		if !v.has(id) {
			v.pieces = append(v.pieces, make([]string, int(id)+1-len(v.pieces))...)
		}
		if v.pieces[id] != "" {
			return nil, fmt.Errorf("two pieces have id %d", id)
		}
		v.pieces[id] = piece
	}
	return ids, nil
}

// mergePair is written "left right" in older files and as a list in newer.
type mergePair [2]string

func (p *mergePair) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[2]string)(p))
	}
	var line string
	err := json.Unmarshal(data, &line)
	p[0], p[1], _ = strings.Cut(line, " ")
	return err
}

// scoredPiece is written as a list of the two.
type scoredPiece struct {
	piece string
	score float64
}

func (p *scoredPiece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[2]any{&p.piece, &p.score})
}
