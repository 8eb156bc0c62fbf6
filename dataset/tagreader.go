package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A tagReader turns tags as files spell them into shared strings of the form
// "B-PER", with each type as first spelled. It leaves the scheme as it is.
type tagReader struct {
	types    typeList
	listed   bool  // types holds all that may occur
	words    []int // how many words each type has had
	known    map[string]knownTag
	numbered []string
}

type knownTag struct {
	text       string
	entityType int
}

// maxKnownTags bounds the cache, which a file could fill with spellings.
const maxKnownTags = 32 * MaxTypes

func (t *tagReader) init(types, tagNames []string) error {
	t.known = map[string]knownTag{}
	for _, name := range types {
		if _, err := t.typeNumber(name); err != nil {
			return fmt.Errorf("in the list of types: %w", err)
		}
	}
	t.listed = len(types) > 0
	for _, name := range tagNames {
		if isNumber(trimInvisible(name)) {
			return fmt.Errorf("the tag name %s is a number; list the tags that the numbers stand for, such as O and B-PER", quote(name))
		}
		if _, err := t.read(name); err != nil {
			return fmt.Errorf("in the list of tag names: %w", err)
		}
	}
	t.numbered = tagNames
	return nil
}

func (t *tagReader) read(cell string) (string, error) {
	if cell == Outside {
		return Outside, nil
	}
	tag, ok := t.known[cell]
	if !ok {
		var err error
		if tag, err = t.parse(trimInvisible(cell)); err != nil {
			return "", err
		}
		if len(t.known) < maxKnownTags && len(cell) <= 2*MaxTypeBytes {
			t.known[strings.Clone(cell)] = tag
		}
	}
	if tag.entityType >= 0 {
		t.words[tag.entityType]++
	}
	return tag.text, nil
}

func (t *tagReader) parse(cell string) (knownTag, error) {
	switch {
	case cell == "":
		return knownTag{}, errors.New("a tag is missing; add O, or _ for a word that nobody labelled")
	case cell == Unlabelled:
		return knownTag{Unlabelled, -1}, nil
	case strings.EqualFold(cell, Outside):
		return knownTag{Outside, -1}, nil
	case isNumber(cell):
		return t.parseNumber(cell)
	}
	if parts := strings.Fields(cell); len(parts) > 1 && slices.ContainsFunc(parts[1:], t.resembles) {
		return knownTag{}, fmt.Errorf("%s is several tags; give each word a line of its own, with one tag", quote(cell))
	}
	prefix, name, ok := SplitTag(cell)
	switch {
	case ok:
	case t.isListed(cell):
		prefix, name = 'I', cell
	case len(cell) > 2 && isCode(cell):
		return knownTag{}, fmt.Errorf("%w; or, for an %w without a prefix, list the corpus's types", errNotATag(cell), ErrUnknownType)
	default:
		return knownTag{}, errNotATag(cell)
	}
	i, err := t.typeNumber(name)
	if err != nil {
		return knownTag{}, err
	}
	return knownTag{joinTag(prefix, t.types.names[i]), i}, nil
}

func errNotATag(cell string) error {
	return fmt.Errorf("%s is not a tag; write O, or a prefix and a type as in B-PER", quote(cell))
}

func (t *tagReader) parseNumber(cell string) (knownTag, error) {
	if len(t.numbered) == 0 {
		return knownTag{}, fmt.Errorf("%w, such as %s; give the names of the tags in order, from number 0", ErrNumberedTags, quote(cell))
	}
	n, err := strconv.Atoi(cell)
	if err != nil || n >= len(t.numbered) {
		return knownTag{}, fmt.Errorf("%w, and %s has no name among the %d given; give them all, from number 0", ErrNumberedTags, quote(cell), len(t.numbered))
	}
	return t.parse(trimInvisible(t.numbered[n]))
}

func (t *tagReader) typeNumber(name string) (int, error) {
	if i, ok := t.types.find(name); ok {
		return i, nil
	}
	if err := checkType(name); err != nil {
		return 0, err
	}
	if t.listed {
		return 0, fmt.Errorf("%w %s; correct it, or add it to the list of types", ErrUnknownType, quote(name))
	}
	// A lost line break glues the next O to a tag, and "B-PERO" would pass for a
	// new type. A real type is unlikely to turn up so long after its near twin.
	const commonType = 100
	if stem, cut := strings.CutSuffix(name, Outside); cut {
		if i, ok := t.types.find(stem); ok && t.words[i] >= commonType {
			return 0, fmt.Errorf("%w %s, which looks like %s and O run together; correct it, or list the corpus's types", ErrUnknownType, quote(name), stem)
		}
	}
	if len(t.words) == MaxTypes {
		return 0, errTooManyTypes
	}
	t.words = append(t.words, 0)
	return t.types.add(name), nil
}

func (t *tagReader) isListed(name string) bool {
	if !t.listed {
		return false
	}
	_, ok := t.types.find(name)
	return ok
}

// join is joinTag for a type that t has read, with a shared result.
func (t *tagReader) join(prefix byte, entityType string) string {
	var buffer [2 + MaxTypeBytes]byte
	spelled := append(append(buffer[:0], prefix, '-'), entityType...)
	if tag, ok := t.known[string(spelled)]; ok {
		return tag.text
	}
	tag := joinTag(prefix, entityType)
	i, _ := t.types.find(entityType)
	t.known[tag] = knownTag{tag, i}
	return tag
}

// resembles reports whether a cell has the shape of a tag. It is for telling
// columns apart, so it leaves out shapes that words have too, such as "e-mail".
func (t *tagReader) resembles(cell string) bool {
	cell = trimInvisible(cell)
	if cell == Outside || cell == "o" || cell == Unlabelled {
		return true
	}
	if prefix, name, ok := SplitTag(cell); ok {
		return (prefix == cell[0] || prefix == 'B' || prefix == 'I') && !strings.ContainsAny(name, "\t|,;")
	}
	return t.isListed(cell)
}

// isNumber reports whether s is ASCII digits.
func isNumber(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
