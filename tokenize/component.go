package tokenize

import (
	"cmp"
	"slices"
	"strings"
)

// component is a normalizer, pre-tokenizer or post-processor in tokenizer.json,
// with the fields of all the types that are supported. JSON's null has no Type.
type component struct {
	Type string `json:"type"`

	// Sequence
	Normalizers   []component `json:"normalizers"`
	PreTokenizers []component `json:"pretokenizers"`
	Processors    []component `json:"processors"`

	// BertNormalizer
	Clean        *bool `json:"clean_text"`
	SpaceChinese *bool `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    *bool `json:"lowercase"`

	// Precompiled, Strip and Replace
	CharMap    []byte                         `json:"precompiled_charsmap"`
	StripLeft  bool                           `json:"strip_left"`
	StripRight bool                           `json:"strip_right"`
	Pattern    struct{ Regex, String string } `json:"pattern"`
	Content    string                         `json:"content"`

	// Metaspace and ByteLevel
	Replacement    string `json:"replacement"`
	AddPrefixSpace *bool  `json:"add_prefix_space"`
	PrependScheme  string `json:"prepend_scheme"`
	Split          *bool  `json:"split"`
	UseRegex       *bool  `json:"use_regex"`

	// BertProcessing and RobertaProcessing, where each is [name, id]
	Start [2]any `json:"cls"`
	End   [2]any `json:"sep"`

	// TemplateProcessing
	Single []struct{ SpecialToken struct{ ID tokenName } } `json:"single"`
}

// steps returns the components that c runs, in order.
func (c component) steps() []component {
	switch c.Type {
	case "":
		return nil
	case "Sequence":
		var steps []component
		for _, inner := range slices.Concat(c.Normalizers, c.PreTokenizers, c.Processors) {
			steps = append(steps, inner.steps()...)
		}
		return steps
	}
	return []component{c}
}

// match returns the step of each of the types, which must be all of c's steps
// and in that order. A type that ends in "?" may be absent.
func (c component) match(part string, types ...string) ([]component, error) {
	steps := c.steps()
	matched := make([]component, len(types))
	for i, name := range types {
		name, optional := strings.CutSuffix(name, "?")
		if len(steps) > 0 && steps[0].Type == name {
			matched[i], steps = steps[0], steps[1:]
		} else if !optional {
			steps = append(steps, component{Type: "none"})
			break
		}
	}
	if len(steps) > 0 {
		return nil, unsupported(part, steps[0].Type)
	}
	return matched, nil
}

// readBERTNormalizer takes each setting from config, else from c, else from
// BERT's defaults.
func (c component) readBERTNormalizer(settings *wordPieceSettings, config *tokenizerConfig) {
	settings.Clean = valueOr(c.Clean, true)
	settings.SpaceChinese = valueOr(cmp.Or(config.SpaceChinese, c.SpaceChinese), true)
	settings.Lowercase = valueOr(cmp.Or(config.Lowercase, c.Lowercase), true)
	settings.StripAccents = valueOr(cmp.Or(config.StripAccents, c.StripAccents), settings.Lowercase)
}

// frame returns the pieces that the post-processor c puts around a sequence,
// if it names any.
func (c component) frame() (start, end tokenName, err error) {
	for _, step := range c.steps() {
		switch step.Type {
		case "ByteLevel": // only moves offsets
		case "BertProcessing", "RobertaProcessing":
			first, _ := step.Start[0].(string)
			last, _ := step.End[0].(string)
			start, end = tokenName(first), tokenName(last)
		case "TemplateProcessing":
			switch len(step.Single) {
			case 1: // the sequence alone
			case 3:
				start, end = step.Single[0].SpecialToken.ID, step.Single[2].SpecialToken.ID
			default:
				return "", "", unsupported("post-processor without one piece on each side", step.Type)
			}
		default:
			return "", "", unsupported("post-processor", step.Type)
		}
	}
	return start, end, nil
}

func valueOr(setting *bool, otherwise bool) bool {
	if setting == nil {
		return otherwise
	}
	return *setting
}
