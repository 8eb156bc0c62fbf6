package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"persner/dataset"
)

// outside is the number of the tag O.
const outside = 0

// A vocabulary numbers tags and types as they appear, so that counting needs no
// strings. Spellings that differ only in case or in "_" for "-" share a number.
type vocabulary struct {
	tags   []tagParts
	types  []string // as first spelled
	tagOf  map[string]int
	typeOf map[string]int  // by dataset.TypeKey
	scored map[string]bool // by dataset.TypeKey; empty scores all
}

type tagParts struct {
	prefix     byte
	entityType int
}

func newVocabulary(scoredTypes []string) *vocabulary {
	v := &vocabulary{
		tags:   []tagParts{outside: {'O', -1}},
		tagOf:  map[string]int{"o": outside},
		typeOf: map[string]int{},
		scored: map[string]bool{},
	}
	for _, name := range scoredTypes {
		v.scored[dataset.TypeKey(name)] = true
	}
	return v
}

func (v *vocabulary) number(tag string) (int, error) {
	if tag == dataset.Outside {
		return outside, nil
	}
	if id, ok := v.tagOf[tag]; ok {
		return id, nil
	}
	id, err := v.add(tag)
	if err == nil {
		v.tagOf[tag] = id
	}
	return id, err
}

func (v *vocabulary) add(tag string) (int, error) {
	prefix, name, ok := dataset.SplitTag(tag)
	if !ok {
		return 0, fmt.Errorf("%.40q is not a tag; write O, or a prefix and a type as in B-PER", tag)
	}
	key := dataset.TypeKey(name)
	if len(v.scored) > 0 && !v.scored[key] {
		return outside, nil
	}
	if _, ok := v.typeOf[key]; !ok {
		if len(v.types) == dataset.MaxTypes {
			return 0, fmt.Errorf("%w: there are more than %d types", dataset.ErrLimit, dataset.MaxTypes)
		}
		v.typeOf[key] = len(v.types)
		v.types = append(v.types, strings.Clone(name))
	}
	parts := tagParts{prefix, v.typeOf[key]}
	if id := slices.Index(v.tags, parts); id >= 0 {
		return id, nil
	}
	v.tags = append(v.tags, parts)
	return len(v.tags) - 1, nil
}

func (v *vocabulary) name(id int) string {
	if id == outside {
		return dataset.Outside
	}
	return fmt.Sprintf("%c-%s", v.tags[id].prefix, v.types[v.tags[id].entityType])
}

// compareTags puts O first, then each type's tags in the order of an entity's words.
func compareTags(a, b string) int {
	const order = "BIMELSU"
	prefixA, typeA, _ := dataset.SplitTag(a)
	prefixB, typeB, _ := dataset.SplitTag(b)
	return cmp.Or(compareTypes(typeA, typeB), strings.IndexByte(order, prefixA)-strings.IndexByte(order, prefixB))
}

func compareTypes(a, b string) int { return strings.Compare(dataset.TypeKey(a), dataset.TypeKey(b)) }
