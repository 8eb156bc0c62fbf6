package tokenize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const maxCheckpointFileBytes = 256 << 20

// LoadSubwords reads the tokenizer in a Hugging Face checkpoint folder: its
// tokenizer.json, or else BERT's vocab.txt, with the settings in
// tokenizer_config.json.
//
// It reads WordPiece (the BERT family), Unigram (XLM-R) and byte-level BPE
// (RoBERTa). Any other is refused by name, with an error that wraps
// [errors.ErrUnsupported]. A folder with no tokenizer gives [fs.ErrNotExist].
func LoadSubwords(fsys fs.FS) (*Subwords, error) {
	var config tokenizerConfig
	if err := readOptionalJSON(fsys, "tokenizer_config.json", &config); err != nil {
		return nil, fmt.Errorf("tokenize: %w", err)
	}
	for _, source := range []struct {
		name  string
		parse func([]byte) (*vocabulary, error)
	}{
		{"tokenizer.json", func(data []byte) (*vocabulary, error) { return parseTokenizerJSON(data, &config) }},
		{"vocab.txt", func(data []byte) (*vocabulary, error) { return parseVocabTxt(data, &config, fsys) }},
	} {
		data, err := readCheckpointFile(fsys, source.name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var v *vocabulary
		if err == nil {
			v, err = source.parse(data)
		}
		if err == nil {
			err = v.validate()
		}
		if err != nil {
			return nil, fmt.Errorf("tokenize: %s: %w", source.name, err)
		}
		return newSubwords(v), nil
	}
	return nil, fmt.Errorf("tokenize: the checkpoint needs tokenizer.json, which transformers' save_pretrained writes, or vocab.txt: %w", fs.ErrNotExist)
}

func readCheckpointFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxCheckpointFileBytes+1))
	if len(data) > maxCheckpointFileBytes {
		return nil, fmt.Errorf("larger than the limit of %d MB", maxCheckpointFileBytes>>20)
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, errors.New("it is a Git LFS pointer: run `git lfs pull` in its folder")
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

func readOptionalJSON(fsys fs.FS, name string, into any) error {
	data, err := readCheckpointFile(fsys, name)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// tokenizerConfig is tokenizer_config.json.
type tokenizerConfig struct {
	Class        string               `json:"tokenizer_class"`
	Lowercase    *bool                `json:"do_lower_case"`
	StripAccents *bool                `json:"strip_accents"`
	SpaceChinese *bool                `json:"tokenize_chinese_chars"`
	Added        map[int32]addedToken `json:"added_tokens_decoder"`

	Start   tokenName `json:"cls_token"`
	End     tokenName `json:"sep_token"`
	Unknown tokenName `json:"unk_token"`
}

// bertClasses are the classes of transformers that are BERT's tokenizer. They
// put the config's settings above tokenizer.json's.
var bertClasses = []string{"", "Bert", "DistilBert", "Electra", "ConvBert", "MobileBert", "SqueezeBert"}

func (c *tokenizerConfig) isBERT() bool {
	return slices.Contains(bertClasses, strings.TrimSuffix(strings.TrimSuffix(c.Class, "Fast"), "Tokenizer"))
}

// tokenName is a token's text, written alone or as the content of an object.
type tokenName string

func (n *tokenName) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(n))
	}
	var token addedToken
	err := json.Unmarshal(data, &token)
	*n = tokenName(token.Content)
	return err
}

func parseVocabTxt(data []byte, config *tokenizerConfig, fsys fs.FS) (*vocabulary, error) {
	if !config.isBERT() {
		return nil, unsupported("tokenizer class", config.Class)
	}
	v := &vocabulary{Family: familyWordPiece, WordPiece: wordPieceSettings{Prefix: "##", MaxRunes: 100}}
	component{}.readBERTNormalizer(&v.WordPiece, config)
	for line := range strings.Lines(string(data)) {
		if v.pieces = append(v.pieces, strings.TrimRightFunc(line, unicode.IsSpace)); len(v.pieces) > maxPieces {
			return nil, errTooManyPieces
		}
	}
	v.Trained = int32(len(v.pieces))

	// Older checkpoints list their added tokens in a file of its own.
	var addedIDs map[string]int32
	if err := readOptionalJSON(fsys, "added_tokens.json", &addedIDs); err != nil {
		return nil, err
	}
	added := map[int32]addedToken{}
	for content, id := range addedIDs {
		added[id] = addedToken{Content: content, Normalized: true}
	}
	maps.Copy(added, config.Added)
	if err := v.addTokens(added); err != nil {
		return nil, err
	}
	return v, v.findSpecial(config.Start, config.End, config.Unknown)
}

// addedToken is a special piece, or a word given to a model after pretraining.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`
	Normalized bool   `json:"normalized"`
	SingleWord bool   `json:"single_word"`
	LStrip     bool   `json:"lstrip"`
	RStrip     bool   `json:"rstrip"`
}

func (v *vocabulary) addTokens(tokens map[int32]addedToken) error {
	for _, id := range slices.Sorted(maps.Keys(tokens)) {
		token := tokens[id]
		if int(id) == len(v.pieces) {
			v.pieces = append(v.pieces, token.Content)
		}
		switch {
		case !v.has(id) || v.pieces[id] != token.Content:
			return fmt.Errorf("added token %q has id %d, which is neither its own nor the next free one", token.Content, id)
		case token.Special:
			v.Special = append(v.Special, id)
		case token.SingleWord, (token.LStrip || token.RStrip) && v.Family != familyWordPiece:
			return unsupported("single_word, lstrip or rstrip on added token", token.Content)
		case token.Normalized:
			v.AddedNormal = append(v.AddedNormal, id)
		default:
			v.AddedRaw = append(v.AddedRaw, id)
		}
	}
	return nil
}

// findSpecial looks up the special pieces: by the names given, or where one is
// empty by the family's usual name.
func (v *vocabulary) findSpecial(start, end, unknown tokenName) error {
	usual := [...]tokenName{"<s>", "</s>", "<unk>", "<pad>", "<mask>"}
	if v.Family == familyWordPiece {
		usual = [...]tokenName{"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"}
	}
	given := [len(usual)]tokenName{start, end, unknown}
	required := []*int32{&v.Start, &v.End, &v.Unknown}
	for i := range usual {
		name := string(cmp.Or(given[i], usual[i]))
		id := int32(slices.Index(v.pieces, name))
		if i < len(required) {
			if *required[i] = id; id < 0 {
				return unsupported("a vocabulary without the piece", name)
			}
		}
		if id >= 0 && !slices.Contains(v.Special, id) {
			v.Special = append(v.Special, id)
		}
	}
	slices.Sort(v.Special)
	return nil
}
