package tokenize_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner/tokenize"
)

const (
	smallVocab = "[UNK]\n[CLS]\n[SEP]\ncafe\ncafé\nCafe\nCafé\n中\n##中\n"

	smallWordPiece = `{"normalizer": {"type": "BertNormalizer", "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"},
		"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}, "added_tokens": [],
		"model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
		"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "cafe": 3, "Café": 5}}}`

	smallUnigram = `{"normalizer": {"type": "Strip", "strip_left": true}, "pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
		"model": {"unk_id": 2, "vocab": [["<s>", 0], ["</s>", 0], ["?", 0], ["▁", -1], ["▁دانشگاههایشان", -9]]}}`

	smallBPE = `{"pre_tokenizer": {"type": "ByteLevel"}, "post_processor": {"type": "Sequence", "processors": [{"type": "ByteLevel"}]},
		"model": {"unk_token": null, "vocab": {"<s>": 0, "</s>": 1, "<unk>": 2, "a": 3, "aa": 4}, "merges": ["a a"]}}`
)

// loadFiles loads a folder given as a file's name and its content in turn.
func loadFiles(files ...string) (*tokenize.Subwords, error) {
	folder := fstest.MapFS{}
	for ; len(files) > 0; files = files[2:] {
		folder[files[0]] = &fstest.MapFile{Data: []byte(files[1])}
	}
	return tokenize.LoadSubwords(folder)
}

func TestCheckpointSettings(t *testing.T) {
	const config, json, vocab = "tokenizer_config.json", "tokenizer.json", "vocab.txt"
	for _, c := range []struct {
		name       string
		files      []string
		word, want string
	}{
		{"BERT's defaults", []string{vocab, smallVocab}, "Café中中", "cafe 中 中"},
		{"CRLF", []string{vocab, strings.ReplaceAll(smallVocab, "\n", "\r\n")}, "cafe", "cafe"},
		{"BOM", []string{vocab, "\ufeff" + smallVocab, config, "\ufeff" + `{"do_lower_case": false}`}, "Café x", "Café [UNK]"},
		{"cased", []string{vocab, smallVocab, config, `{"do_lower_case": false}`}, "Café", "Café"},
		{"accents kept", []string{vocab, smallVocab, config, `{"strip_accents": false}`}, "Café", "café"},
		{"accents stripped", []string{vocab, smallVocab, config, `{"do_lower_case": false, "strip_accents": true}`}, "Café", "Cafe"},
		{"Chinese unspaced", []string{vocab, smallVocab, config, `{"tokenize_chinese_chars": false}`}, "中中", "中 ##中"},
		{"renamed piece", []string{vocab, smallVocab, config, `{"unk_token": {"content": "Cafe"}}`}, "x", "Cafe"},
		{"old added tokens", []string{vocab, smallVocab, "added_tokens.json", `{"Tea": 9}`}, "cafeTEA", "cafe Tea"},
		{"tokenizer.json first", []string{json, smallWordPiece, vocab, smallVocab}, "Café 中", "cafe [UNK]"},
		{"BERT's config wins", []string{json, smallWordPiece, config, `{"do_lower_case": false}`}, "Café", "Café"},
		{"a generic config does not", []string{json, smallWordPiece, config, `{"do_lower_case": false, "tokenizer_class": "PreTrainedTokenizerFast"}`}, "Café", "cafe"},
		{"long Unigram piece", []string{json, smallUnigram}, "  دانشگاههایشان xy", "▁دانشگاههایشان ▁ ?"},
		{"missing byte dropped", []string{json, smallBPE}, "aaa", "aa a"},
		{"missing byte unknown", []string{json, strings.Replace(smallBPE, "null", `"<unk>"`, 1)}, "aaa", "<unk> aa a"},
	} {
		subwords, err := loadFiles(c.files...)
		require.NoError(t, err, c.name)
		assert.Equal(t, c.want, strings.Join(pieces(subwords, c.word), " "), c.name)
	}
}

func TestBadTokenizersAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		file, old, changed, want string
		unsupported              bool
	}{
		{smallWordPiece, `"model": {`, `"model": {"type": "WordLevel", `, `"WordLevel"`, true},
		{smallWordPiece, "BertNormalizer", "NFKC", `"NFKC"`, true},
		{smallWordPiece, "BertPreTokenizer", "Whitespace", `"Whitespace"`, true},
		{smallWordPiece, "BertProcessing", "Other", `"Other"`, true},
		{smallWordPiece, `"BertProcessing"`, `"TemplateProcessing", "single": [{}, {}]`, "TemplateProcessing", true},
		{smallWordPiece, "[]", `[{"id": 6, "content": "x", "single_word": true}]`, "single_word", true},
		{smallUnigram, `"unk_id"`, `"byte_fallback": true, "unk_id"`, "byte_fallback", true},
		{smallUnigram, `"replacement"`, `"prepend_scheme": "never", "replacement"`, "Metaspace", true},
		{smallUnigram, `"Strip"`, `"Replace", "pattern": {"String": "ي"}`, `"ي"`, true},
		{smallBPE, `"unk_token"`, `"end_of_word_suffix": "</w>", "unk_token"`, "end_of_word_suffix", true},
		{smallBPE, `"<s>"`, `"<|endoftext|>"`, `"<s>"`, true},
		{smallBPE, smallBPE, "{}", `model "none"`, true},

		{smallWordPiece, `"Café": 5}}}`, "", "unexpected end", false},
		{smallWordPiece, `"Café": 5`, `"Café": 2000000000`, "2000000000", false},
		{smallWordPiece, `"Café": 5`, `"Café": 3`, "two pieces have id 3", false},
		{smallWordPiece, "100", "100000", "limit is 1024", false},
		{smallWordPiece, "cafe", strings.Repeat("e", 1025), "limit of 1024 bytes", false},
		{smallWordPiece, "[]", `[{"id": 3, "content": "x"}]`, `added token "x"`, false},
		{smallUnigram, `"Strip"`, `"Precompiled", "precompiled_charsmap": "/////w=="`, "character map", false},
		{smallUnigram, "-9", "-1e300", "scores", false},
		{smallBPE, "a a", "a b", "merge", false},
	} {
		_, err := loadFiles("tokenizer.json", strings.Replace(c.file, c.old, c.changed, 1))
		require.ErrorContains(t, err, c.want)
		require.ErrorContains(t, err, "tokenizer.json")
		assert.Equal(t, c.unsupported, errors.Is(err, errors.ErrUnsupported), err)
	}
}

func TestFoldersWithoutAUsableTokenizer(t *testing.T) {
	_, err := loadFiles("sentencepiece.bpe.model", "")
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorContains(t, err, "tokenizer.json")

	_, err = loadFiles("vocab.txt", smallVocab, "tokenizer_config.json", `{"tokenizer_class": "BertJapaneseTokenizer"}`)
	require.ErrorContains(t, err, "BertJapaneseTokenizer")

	_, err = loadFiles("tokenizer.json", "version https://git-lfs.github.com/spec/v1\n")
	require.ErrorContains(t, err, "git lfs pull")

	_, err = loadFiles("vocab.txt", smallVocab, "tokenizer_config.json", "{")
	require.ErrorContains(t, err, "tokenizer_config.json")
}

func FuzzLoadSubwords(f *testing.F) {
	for _, file := range []string{smallWordPiece, smallUnigram, smallBPE, smallVocab} {
		f.Add(file, `{"do_lower_case": false, "cls_token": null, "added_tokens_decoder": {"9": {"content": "covid"}}}`)
	}
	f.Fuzz(func(t *testing.T, file, config string) {
		for _, name := range []string{"tokenizer.json", "vocab.txt"} {
			subwords, err := loadFiles(name, file, "tokenizer_config.json", config)
			exerciseAll(t, subwords, err)
		}
	})
}
