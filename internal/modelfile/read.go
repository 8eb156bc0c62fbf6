package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strconv"

	"persner/encoder"
)

// Open reads the model file at path. See Read.
func Open(path string) (File, error) {
	r, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer r.Close()
	f, err := Read(r)
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return f, err
}

// Read reads a model file, which must end where r ends. Each tensor is writable
// and has memory of its own, so it is freed when dropped. If r can seek, bytes
// go straight to their tensor; otherwise one tensor at a time is held twice.
func Read(r io.Reader) (File, error) { return readModel(readerSource(r)) }

// Decode reads a model file from memory. The tensors alias data, except floats
// if data is not aligned to four bytes. Decode never writes to data; if that is
// read-only, as an embedded string is, neither may the user of the tensors.
func Decode(data []byte) (File, error) { return readModel(memorySource(data)) }

func readModel(s *source) (File, error) {
	h, meta, err := readModelHeader(s)
	if err != nil {
		return File{}, err
	}
	entries, err := h.entries(s)
	if err != nil {
		return File{}, err
	}
	last := len(entries) - 1
	if last < 0 || entries[last].name != checksumName || entries[last].size() != crc32.Size {
		return File{}, corrupt("it does not end with a checksum")
	}

	f := File{Kind: meta.Kind, Weights: make(encoder.Weights, last)}
	if meta.Meta != "" {
		f.Meta = json.RawMessage(meta.Meta)
	}
	for _, e := range entries[:last] {
		if f.Weights[e.name], err = readTensor(s, e); err != nil {
			return File{}, err
		}
	}
	if err := verifyChecksum(s); err != nil {
		return File{}, err
	}
	if f.Meta != nil && !json.Valid(f.Meta) {
		return File{}, corrupt("its metadata is not JSON")
	}
	return f, nil
}

// readModelHeader refuses a foreign or newer file before it trusts anything else in it.
func readModelHeader(s *source) (header, metadata, error) {
	var meta metadata
	h, text, err := readHeader(s)
	if errors.Is(err, ErrCorrupt) && !startsLikeModel(text) {
		return nil, meta, ErrNotModel
	}
	if err != nil {
		return nil, meta, err
	}
	// A newer format may give the other fields other types, so this error waits.
	metaErr := json.Unmarshal(h[metadataName], &meta)
	version, err := strconv.Atoi(meta.Version)
	switch {
	case meta.Format != formatName:
		return nil, meta, fmt.Errorf("%w: it is plain safetensors, such as a checkpoint's folder holds", ErrNotModel)
	case err != nil || version < 1:
		return nil, meta, corrupt("its version is %.20q", meta.Version)
	case version > Version:
		return nil, meta, fmt.Errorf("%w: its format is %d, and this build reads up to %d; upgrade persner", ErrNewerFormat, version, Version)
	case metaErr != nil:
		return nil, meta, corrupt("its metadata: %w", metaErr)
	}
	return h, meta, nil
}

func startsLikeModel(text []byte) bool {
	return len(text) > 0 && bytes.HasPrefix([]byte(signature), text[:min(len(text), len(signature))])
}

func readTensor(s *source, e entry) (encoder.Tensor, error) {
	t := encoder.Tensor{Shape: e.Shape}
	raw, err := s.take(int(e.size()))
	if err != nil {
		return t, err
	}
	switch e.DType {
	case F32:
		t.Floats = F32.Floats(raw)
	case I8:
		t.Int8 = reinterpret[int8](raw)
	case U8:
		t.Bytes = raw
	default:
		return t, corrupt("tensor %.200q has the type %s", e.name, e.DType)
	}
	return t, nil
}

func verifyChecksum(s *source) error {
	computed := s.crc
	stored, err := s.take(crc32.Size)
	if err != nil {
		return err
	}
	if binary.LittleEndian.Uint32(stored) != computed {
		return corrupt("its checksum does not match its content")
	}
	return s.expectEnd()
}
