package modelfile

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"slices"
)

const (
	metadataName = "__metadata__"
	lengthSize   = 8
	// maxHeaderSize is the limit of the safetensors format.
	maxHeaderSize = 100_000_000
)

// An entry describes one tensor of a safetensors file.
type entry struct {
	name    string
	DType   DType    `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // from the end of the header
}

func (e entry) size() int64 { return e.Offsets[1] - e.Offsets[0] }

// A header is a safetensors header whose values are not yet interpreted.
type header map[string]json.RawMessage

// readHeader also returns the header's text, or on an error as much as there was of it.
func readHeader(s *source) (h header, text []byte, err error) {
	length, err := s.take(lengthSize)
	if err != nil {
		return nil, nil, err
	}
	size := binary.LittleEndian.Uint64(length)
	if size < uint64(len("{}")) || size > maxHeaderSize {
		text, _ = s.take(len(signature))
		return nil, text, corrupt("its header cannot be %d bytes long", size)
	}
	if text, err = s.take(int(size)); err != nil {
		return nil, text, err
	}
	if err := json.Unmarshal(text, &h); err != nil {
		return nil, text, corrupt("its header: %w", err)
	}
	return h, text, nil
}

// entries returns the tensors in the order of their bytes, having checked that
// they follow one another without gap or overlap, and that s can hold them.
func (h header) entries(s *source) ([]entry, error) {
	var entries []entry
	for name, description := range h {
		if name == metadataName {
			continue
		}
		e := entry{name: name}
		if err := json.Unmarshal(description, &e); err != nil {
			return nil, corrupt("tensor %.200q: %w", name, err)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(slices.Compare(a.Offsets[:], b.Offsets[:]), cmp.Compare(a.name, b.name))
	})

	var end int64
	for _, e := range entries {
		if e.DType.Size() == 0 {
			return nil, corrupt("tensor %.200q has the unsupported type %.20q", e.name, e.DType)
		}
		n, ok := Elements(e.Shape)
		if !ok || e.Offsets[1] < e.Offsets[0] || e.size() != int64(n*e.DType.Size()) {
			return nil, corrupt("the shape of tensor %.200q does not match its size", e.name)
		}
		if e.Offsets[0] != end {
			return nil, corrupt("tensor %.200q does not start where the one before it ends", e.name)
		}
		end = e.Offsets[1]
	}
	return entries, s.expect(end)
}
