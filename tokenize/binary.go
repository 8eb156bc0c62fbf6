package tokenize

// The binary form of Subwords, which model files hold. docs/text.md has its layout.

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

const (
	binaryMagic   = "SUBW"
	binaryVersion = 1
)

var errDamaged = errors.New("the data is cut short or damaged")

// MarshalBinary returns the tokenizer in a compact form that [UnmarshalSubwords]
// reads, in this and every later version.
func (s *Subwords) MarshalBinary() ([]byte, error) {
	v := s.vocabulary
	header, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("tokenize: %w", err)
	}
	var sizes, text, scores, merges []byte
	for _, piece := range v.pieces {
		sizes, text = binary.AppendUvarint(sizes, uint64(len(piece))), append(text, piece...)
	}
	for _, score := range v.scores {
		scores = binary.LittleEndian.AppendUint64(scores, math.Float64bits(score))
	}
	for _, m := range v.merges {
		for _, id := range [...]int32{m.left, m.right, m.result} {
			merges = binary.AppendUvarint(merges, uint64(id))
		}
	}
	data := append([]byte(binaryMagic), binaryVersion)
	for _, section := range [][]byte{header, sizes, text, scores, v.charMap, merges} {
		data = append(binary.AppendUvarint(data, uint64(len(section))), section...)
	}
	return data, nil
}

// UnmarshalSubwords reads what [Subwords.MarshalBinary] wrote, and keeps no
// reference to data. Damaged data gives an error or a tokenizer that is safe
// to use: to notice every change, store a checksum with it.
func UnmarshalSubwords(data []byte) (*Subwords, error) {
	v, err := unmarshalVocabulary(data)
	if err == nil {
		err = v.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("tokenize: stored subwords: %w", err)
	}
	return newSubwords(v), nil
}

func unmarshalVocabulary(data []byte) (*vocabulary, error) {
	data, ok := bytes.CutPrefix(data, []byte(binaryMagic))
	if !ok || len(data) == 0 {
		return nil, errDamaged
	}
	if data[0] != binaryVersion {
		return nil, fmt.Errorf("%w: format %d needs a newer persner", errors.ErrUnsupported, data[0])
	}
	data = data[1:]
	var header, sizes, text, scores, charMap, merges []byte
	for _, section := range []*[]byte{&header, &sizes, &text, &scores, &charMap, &merges} {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return nil, errDamaged
		}
		*section, data = data[n:][:size], data[n:][size:]
	}
	v := &vocabulary{charMap: bytes.Clone(charMap)}
	if len(data) > 0 || json.Unmarshal(header, v) != nil || !v.readPieces(sizes, string(text)) || !v.readScores(scores) || !v.readMerges(merges) {
		return nil, errDamaged
	}
	return v, nil
}

// readNumbers reads a section of at most limit varints, each under maxPieces.
func readNumbers(section []byte, limit int) ([]int32, bool) {
	numbers := make([]int32, 0, min(len(section), limit))
	for len(section) > 0 {
		number, n := binary.Uvarint(section)
		if n <= 0 || number >= maxPieces || len(numbers) == limit {
			return nil, false
		}
		numbers, section = append(numbers, int32(number)), section[n:]
	}
	return numbers, true
}

func (v *vocabulary) readPieces(section []byte, text string) bool {
	sizes, ok := readNumbers(section, maxPieces)
	v.pieces = make([]string, len(sizes))
	for id, size := range sizes {
		if int(size) > len(text) {
			return false
		}
		v.pieces[id], text = text[:size], text[size:]
	}
	return ok && text == ""
}

func (v *vocabulary) readScores(section []byte) bool {
	v.scores = make([]float64, len(section)/8)
	n, _ := binary.Decode(section, binary.LittleEndian, v.scores)
	return n == len(section)
}

func (v *vocabulary) readMerges(section []byte) bool {
	ids, ok := readNumbers(section, 3*maxPieces)
	for ; len(ids) >= 3; ids = ids[3:] {
		v.merges = append(v.merges, merge{left: ids[0], right: ids[1], result: ids[2]})
	}
	return ok && len(ids) == 0
}
