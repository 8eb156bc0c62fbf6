package modelfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"persner/encoder"
	"persner/internal/atomicfile"
)

// dataAlignment starts the tensors on a cache line, for those who map the file.
const dataAlignment = 64

// Save writes f to path. On any failure the earlier file stays whole.
func Save(path string, f File) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(w, f) })
}

// Write streams f to w without copying its weights. Equal files give equal
// bytes. If f is invalid, nothing is written. Bytes without a shape are stored
// as a vector.
func Write(w io.Writer, f File) error {
	entries, err := layOut(f.Weights)
	if err != nil {
		return err
	}
	head, err := encodeHeader(f, entries)
	if err != nil {
		return err
	}
	crc := crc32.New(castagnoli)
	summed := io.MultiWriter(w, crc)
	if _, err := summed.Write(head); err != nil {
		return err
	}
	for _, e := range entries[:len(entries)-1] {
		for chunk := range slices.Chunk(tensorBytes(f.Weights[e.name], e.DType), chunkSize) {
			if _, err := summed.Write(chunk); err != nil {
				return err
			}
		}
	}
	return binary.Write(w, binary.LittleEndian, crc.Sum32())
}

// layOut places the tensors, and the checksum after them.
func layOut(weights encoder.Weights) ([]entry, error) {
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		e, err := describe(name, weights[name])
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		entries = append(entries, e)
	}
	// Safetensors allows no padding, so floats stay aligned by coming first: F32 < I8 < U8.
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.DType, b.DType) })
	entries = append(entries, entry{name: checksumName, DType: U8, Shape: []int{crc32.Size}})

	var end int64
	for i, e := range entries {
		n, _ := Elements(e.Shape)
		entries[i].Offsets = [2]int64{end, end + int64(n*e.DType.Size())}
		end = entries[i].Offsets[1]
	}
	return entries, nil
}

func describe(name string, t encoder.Tensor) (entry, error) {
	if name == metadataName || name == checksumName || !utf8.ValidString(name) {
		return entry{}, errors.New("the name is reserved or not UTF-8")
	}
	e := entry{name: name, DType: F32, Shape: append([]int{}, t.Shape...)}
	values := len(t.Floats) + len(t.Int8) + len(t.Bytes)
	switch {
	case len(t.Floats) == values && t.Floats != nil:
	case len(t.Int8) == values && t.Int8 != nil:
		e.DType = I8
	case len(t.Bytes) == values && (t.Bytes != nil || t.Shape == nil):
		e.DType = U8
		if t.Shape == nil {
			e.Shape = []int{values}
		}
	case values > 0:
		return entry{}, errors.New("it has values of more than one type")
	}
	if n, ok := Elements(e.Shape); !ok || n != values {
		return entry{}, fmt.Errorf("%d values do not fill the shape %v", values, t.Shape)
	}
	return e, nil
}

func tensorBytes(t encoder.Tensor, d DType) []byte {
	switch d {
	case F32:
		return floatBytes(t.Floats)
	case I8:
		return reinterpret[byte](t.Int8)
	}
	return t.Bytes
}

// encodeHeader returns all that precedes the tensors.
func encodeHeader(f File, entries []entry) ([]byte, error) {
	// JSON would replace invalid UTF-8, and the file would not read back as written.
	if !utf8.ValidString(f.Kind) || !utf8.Valid(f.Meta) || len(f.Meta) > 0 && !json.Valid(f.Meta) {
		return nil, errors.New("a model file's kind must be UTF-8, and its metadata JSON in UTF-8")
	}
	head := append(make([]byte, lengthSize), '{')
	head = appendMember(head, metadataName, metadata{formatName, strconv.Itoa(Version), f.Kind, string(f.Meta)})
	for _, e := range entries {
		head = appendMember(append(head, ','), e.name, e)
	}
	head = append(head, '}')
	head = append(head, bytes.Repeat([]byte{' '}, -len(head)&(dataAlignment-1))...)

	size := len(head) - lengthSize
	if size > maxHeaderSize {
		return nil, fmt.Errorf("a header of %d bytes exceeds the limit of %d: store bulk as a tensor of bytes", size, maxHeaderSize)
	}
	binary.LittleEndian.PutUint64(head, uint64(size))
	return head, nil
}

// appendMember spells out one member of a JSON object, since a map would lose their order.
func appendMember[T metadata | entry](object []byte, name string, value T) []byte {
	key, _ := json.Marshal(name) // strings and integers always marshal
	text, _ := json.Marshal(value)
	return append(append(append(object, key...), ':'), text...)
}
