package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// A TagSet numbers the IOB2 tags of some types: 0 is O, then come B- and I- of
// each type in turn. It never changes, so it is safe to share.
type TagSet struct {
	types typeList
	tags  []string
	index map[string]int
}

// NewTagSet returns the tag set of the types, in their order. Types that differ
// only in case are one, shown as first spelled.
func NewTagSet(types ...string) (*TagSet, error) {
	set := &TagSet{tags: []string{Outside}, index: map[string]int{}}
	for _, name := range types {
		if err := checkType(name); err != nil {
			return nil, err
		}
		if set.types.add(name) == MaxTypes {
			return nil, errTooManyTypes
		}
	}
	for _, name := range set.types.names {
		set.tags = append(set.tags, joinTag('B', name), joinTag('I', name))
	}
	for i, tag := range set.tags {
		set.index[tag] = i
	}
	return set, nil
}

// TagSetOf returns the tag set of the types that occur in the sentences, sorted.
func TagSetOf(sentences []Sentence) (*TagSet, error) {
	for i, s := range sentences {
		if err := s.validateTags(); err != nil {
			return nil, inSentence(i, err)
		}
	}
	var types []string
	for _, count := range Count(sentences).Types {
		types = append(types, count.Type)
	}
	return NewTagSet(types...)
}

// Len returns the number of tags.
func (t *TagSet) Len() int { return len(t.tags) }

// Types returns a copy of the types, in order.
func (t *TagSet) Types() []string { return slices.Clone(t.types.names) }

// Tags returns a copy of the tags, by index.
func (t *TagSet) Tags() []string { return slices.Clone(t.tags) }

// Index returns a tag's number, whatever its case. [Unlabelled] has none.
func (t *TagSet) Index(tag string) (int, bool) {
	if i, ok := t.index[tag]; ok || strings.EqualFold(tag, Outside) {
		return i, true
	}
	prefix, name, _ := SplitTag(tag)
	if i, ok := t.types.find(name); ok {
		i, ok = t.index[joinTag(prefix, t.types.names[i])]
		return i, ok
	}
	return 0, false
}

// A typeList numbers types in order of appearance, whatever their case.
type typeList struct {
	names []string // as first spelled
	byKey map[string]int
}

func (l *typeList) find(name string) (int, bool) {
	i, ok := l.byKey[TypeKey(name)]
	return i, ok
}

// add returns the type's number, and gives it one if it is new.
func (l *typeList) add(name string) int {
	if i, ok := l.find(name); ok {
		return i
	}
	if l.byKey == nil {
		l.byKey = map[string]int{}
	}
	name = strings.Clone(name)
	l.byKey[TypeKey(name)] = len(l.names)
	l.names = append(l.names, name)
	return len(l.names) - 1
}

func inSentence(index int, err error) error { return fmt.Errorf("sentence %d: %w", index+1, err) }
