package modelfile

import (
	"io"

	"persner/encoder"
)

// ReadPlain reads anyone's safetensors file. F16, BF16, F32 and F64 tensors
// become writable Floats. Integer and Boolean ones, which are buffers such as
// position_ids and not weights, are left out.
func ReadPlain(r io.Reader) (encoder.Weights, error) {
	s := readerSource(r)
	h, _, err := readHeader(s)
	if err != nil {
		return nil, err
	}
	entries, err := h.entries(s)
	if err != nil {
		return nil, err
	}
	weights := make(encoder.Weights, len(entries))
	for _, e := range entries {
		raw, err := s.take(int(e.size()))
		if err != nil {
			return nil, err
		}
		if e.DType.IsFloat() {
			weights[e.name] = encoder.Tensor{Shape: e.Shape, Floats: e.DType.Floats(raw)}
		}
	}
	if err := s.expectEnd(); err != nil {
		return nil, err
	}
	return weights, nil
}
