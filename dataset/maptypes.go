package dataset

import (
	"fmt"
	"maps"
	"slices"
)

// MapTypes returns the sentences with their types renamed, and then with every
// type that keep does not list turned into O. An empty keep keeps all. Renaming
// a type to "O" removes it. Names match whatever their case, and each type is
// renamed once, so two can swap. The input is not changed.
func MapTypes(sentences []Sentence, rename map[string]string, keep []string) ([]Sentence, error) {
	mapping, err := newTypeMapping(rename, keep)
	if err != nil {
		return nil, err
	}
	mapped := slices.Clone(sentences)
	for i, s := range sentences {
		if err := s.validateTags(); err != nil {
			return nil, inSentence(i, err)
		}
		// With every entity opened by B-, neighbours stay apart when their types merge.
		tags := IOB2.Convert(s.Tags)
		for j, tag := range tags {
			if prefix, name, ok := SplitTag(tag); ok {
				if to, kept := mapping.apply(name); !kept {
					tags[j] = Outside
				} else if to != name {
					tags[j] = joinTag(prefix, to)
				}
			}
		}
		mapped[i].Tags, mapped[i].Unmarked = tags, nil
		for _, name := range s.Unmarked {
			if to, kept := mapping.apply(name); kept && !slices.Contains(mapped[i].Unmarked, to) {
				mapped[i].Unmarked = append(mapped[i].Unmarked, to)
			}
		}
	}
	return mapped, nil
}

type typeMapping struct {
	rename    map[string]string // by TypeKey; "" removes
	keep      typeList
	spellings typeList
}

func newTypeMapping(rename map[string]string, keep []string) (*typeMapping, error) {
	m := &typeMapping{rename: map[string]string{}}
	for _, name := range keep {
		if err := checkType(name); err != nil {
			return nil, err
		}
		m.keep.add(name)
	}
	for _, from := range slices.Sorted(maps.Keys(rename)) {
		to := rename[from]
		if err := checkType(to); err != nil {
			return nil, err
		}
		if sameType(to, Outside) {
			to = ""
		}
		if earlier, ok := m.rename[TypeKey(from)]; ok && !sameType(earlier, to) {
			return nil, fmt.Errorf("the type %s is renamed twice; give it one new name", quote(from))
		}
		m.rename[TypeKey(from)] = to
		m.spellings.add(to)
	}
	return m, nil
}

func (m *typeMapping) apply(name string) (to string, kept bool) {
	if renamed, ok := m.rename[TypeKey(name)]; ok {
		name = renamed
	}
	if _, listed := m.keep.find(name); name == "" || !listed && len(m.keep.names) > 0 {
		return "", false
	}
	i := m.spellings.add(name)
	return m.spellings.names[i], true
}
