package tokenize

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// charMap is SentencePiece's precompiled normalisation: the size in bytes of a
// double-array trie, the trie, and the NUL-ended replacements that its leaves
// point to. sugarme/tokenizer's reader cannot tell a deleted character from a
// kept one, spells accents out as "U+064E", and panics on a damaged map.
type charMap []byte

const unitBytes = 4 // of a trie node, and of the size before the trie

func (m charMap) validate() error {
	if len(m) > 0 && (len(m) < unitBytes || uint64(binary.LittleEndian.Uint32(m)) > uint64(len(m)-unitBytes) || !utf8.Valid(m.replacements())) {
		return errors.New("the precompiled character map is damaged")
	}
	return nil
}

func (m charMap) trie() []byte         { return m[unitBytes:][:binary.LittleEndian.Uint32(m)] }
func (m charMap) replacements() []byte { return m[unitBytes+len(m.trie()):] }

// apply follows Hugging Face, not SentencePiece: a short grapheme is replaced
// whole by the rule for its shortest prefix, and a longer one by character.
func (m charMap) apply(text string) string {
	if len(m) == 0 {
		return text
	}
	const shortGrapheme = 5
	var out strings.Builder
	out.Grow(len(text))
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if len(grapheme) <= shortGrapheme && m.replace(&out, grapheme) {
			continue
		}
		for i, r := range grapheme {
			if !m.replace(&out, grapheme[i:i+utf8.RuneLen(r)]) {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}

// replace writes the replacement of key's shortest prefix, if any has one.
func (m charMap) replace(out *strings.Builder, key string) bool {
	const (
		isValue = 1 << 31
		hasLeaf = 1 << 8
	)
	trie := m.trie()
	unitAt := func(node uint32) uint32 {
		if node >= uint32(len(trie)/unitBytes) {
			return ^uint32(0) // matches no byte, and points to no replacement
		}
		return binary.LittleEndian.Uint32(trie[node*unitBytes:])
	}
	childrenOf := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }

	node := childrenOf(unitAt(0))
	for i := 0; i < len(key) && key[i] != 0; i++ {
		node ^= uint32(key[i])
		unit := unitAt(node)
		if unit&(isValue|0xff) != uint32(key[i]) {
			return false
		}
		node ^= childrenOf(unit)
		if unit&hasLeaf != 0 {
			all, start := m.replacements(), int(unitAt(node)&^isValue)
			if start >= len(all) || !utf8.RuneStart(all[start]) {
				return false
			}
			replacement, _, _ := bytes.Cut(all[start:], []byte{0})
			out.Write(replacement)
			return true
		}
	}
	return false
}
