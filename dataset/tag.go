package dataset

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Outside is the tag of a word that is in no entity.
	Outside = "O"
	// Unlabelled is the tag of a word that nobody labelled. It may be in an entity.
	Unlabelled = "_"
)

// SplitTag takes apart an entity tag of any scheme, such as "B-PER" or "s_loc",
// into its prefix in upper case and its type. The prefixes are B, I, E and S,
// and M, L and U, which other schemes use for the last three. For [Outside],
// [Unlabelled] and anything else, ok is false.
func SplitTag(tag string) (prefix byte, entityType string, ok bool) {
	if len(tag) < 3 || tag[1] != '-' && tag[1] != '_' {
		return 0, "", false
	}
	const lowerCaseBit = 'a' - 'A'
	switch prefix = tag[0] &^ lowerCaseBit; prefix {
	case 'B', 'I', 'E', 'S', 'M', 'L', 'U':
		return prefix, tag[2:], true
	}
	return 0, "", false
}

func joinTag(prefix byte, entityType string) string {
	return string(rune(prefix)) + "-" + entityType
}

// opens reports whether a prefix starts an entity whatever came before.
func opens(prefix byte) bool { return prefix == 'B' || prefix == 'S' || prefix == 'U' }

// closes reports whether a prefix ends an entity whatever comes after.
func closes(prefix byte) bool {
	return prefix == 'E' || prefix == 'S' || prefix == 'L' || prefix == 'U'
}

// TypeKey returns the same string for all spellings of an entity type: a type
// is one type whatever its case.
func TypeKey(entityType string) string { return strings.ToUpper(strings.ToLower(entityType)) }

func sameType(a, b string) bool { return a == b || TypeKey(a) == TypeKey(b) }

// checkType refuses names that could not be told from their surroundings in a
// file, or that would steer a terminal.
func checkType(name string) error {
	if len(name) > MaxTypeBytes {
		return fmt.Errorf("%w: the type %s has more than %d bytes; shorten it", ErrLimit, quote(name), MaxTypeBytes)
	}
	forbidden := func(r rune) bool {
		return strings.ContainsRune(`|,;"`, r) || isUnprintable(r)
	}
	if !strings.ContainsFunc(name, isLetterOrDigit) || strings.ContainsFunc(name, forbidden) || name != trimInvisible(name) {
		return fmt.Errorf(`%s cannot be a type; use a name with a letter, and without | , ; " or control characters`, quote(name))
	}
	return nil
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// trimInvisible removes spaces of every kind, direction marks and joiners.
func trimInvisible(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
	})
}
