package dataset

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// The fields in which Hugging Face datasets keep words and tags.
var (
	wordFields = []string{"tokens", "words"}
	tagFields  = []string{"ner_tags", "ner", "tags", "labels", "label"}
)

// tokenRecord is a line of the JSONL format.
type tokenRecord struct {
	Tokens   []string `json:"tokens"`
	Tags     []string `json:"ner_tags,omitempty"`
	Unmarked []string `json:"unmarked_types,omitempty"`
	Text     string   `json:"text,omitempty"`
	Offsets  [][2]int `json:"word_offsets,omitempty"` // in code points
}

func newTokenRecord(s Sentence) tokenRecord {
	return tokenRecord{s.Words, s.Tags, s.Unmarked, s.Text, codePoints.fromBytes(s.Text, s.Offsets)}
}

func (r *reader) readTokens(fields record) ([]Sentence, error) {
	var s Sentence
	var err error
	words, _ := fields.list(wordFields...)
	if s.Words, err = r.readList(words, readToken); err != nil {
		return nil, err
	}
	if len(s.Words) > MaxSentenceWords {
		return nil, errLongSentence
	}
	if tags, ok := fields.list(tagFields...); ok {
		if s.Tags, err = r.readList(tags, r.readJSONTag); err != nil {
			return nil, err
		}
		if len(s.Tags) != len(s.Words) {
			return nil, errUneven(len(s.Words), len(s.Tags))
		}
	} else if !r.opts.Pool {
		return nil, fmt.Errorf(`%w: the record has no list "ner_tags"; add it, or read the file as a pool`, ErrNoLabels)
	}
	if len(s.Words) == 0 {
		return nil, nil
	}
	if s.Unmarked, err = readTypes(fields["unmarked_types"]); err != nil {
		return nil, err
	}
	if offsets, ok := fields.list("word_offsets"); ok {
		s.Text = fields["text"].Str
		if s.Offsets, err = readOffsets(offsets, s.Text); err == nil {
			err = s.validateOffsets()
		}
		if err != nil {
			return nil, fmt.Errorf(`%w; correct "word_offsets", or remove it`, err)
		}
	}
	return []Sentence{s}, nil
}

func (r *reader) readList(list gjson.Result, read func(gjson.Result) (string, error)) ([]string, error) {
	r.scratch = r.scratch[:0]
	for _, item := range list.ForEach {
		value, err := read(item)
		if err != nil {
			return nil, err
		}
		r.scratch = append(r.scratch, value)
	}
	return r.arena.clone(r.scratch), nil
}

func readToken(token gjson.Result) (string, error) {
	word := trimBlanks(token.Str)
	switch token.Type {
	case gjson.Number:
		word = token.Raw
	case gjson.JSON, gjson.True, gjson.False:
		return "", fmt.Errorf("the token %s is not a string; give each record one flat list of words", quote(token.Raw))
	}
	return word, checkWord(word)
}

func (r *reader) readJSONTag(tag gjson.Result) (string, error) {
	switch tag.Type {
	case gjson.String, gjson.Null:
		return r.tags.read(tag.Str)
	case gjson.Number:
		return r.tags.read(strings.TrimSuffix(tag.Raw, ".0")) // as pandas writes whole numbers
	}
	return "", errNotATag(tag.Raw)
}

func readTypes(list gjson.Result) (types []string, err error) {
	for _, name := range list.Array() {
		if err := checkType(name.Str); err != nil {
			return nil, err
		}
		types = append(types, name.Str)
	}
	return types[:len(types):len(types)], nil
}
