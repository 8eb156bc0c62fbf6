package checkpoint

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"persner/encoder"
)

var errCutShort = errors.New("it is cut short")

func explainEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

// readTorch reads a state dict that torch.save wrote. Either of its formats is
// a pickle that describes the tensors, and apart from it their storages.
func readTorch(r *io.SectionReader) (encoder.Weights, error) {
	read := readLegacy
	if startsWith(r, "PK\x03\x04") {
		read = readZip
	}
	s := newStateDict(r.Size())
	if err := read(s, r); err != nil {
		return nil, fmt.Errorf("cannot read PyTorch's weights: %w", err)
	}
	return s.weights, nil
}

// describe reads the pickle that describes the tensors.
func (s *stateDict) describe(r *bufio.Reader) error {
	root, err := unpickle(r, s.resolve)
	if err != nil {
		return err
	}
	return s.plan(root)
}

// readZip reads the format of PyTorch 1.6 and later: an archive with one
// folder, which holds data.pkl, and each storage as data/KEY.
func readZip(s *stateDict, r *io.SectionReader) error {
	archive, err := zip.NewReader(r, r.Size())
	if err != nil {
		return fmt.Errorf("its archive is cut short or damaged: %w", err)
	}
	records := map[string]*zip.File{}
	for _, f := range archive.File {
		_, name, _ := strings.Cut(f.Name, "/")
		records[name] = f
	}
	if records["constants.pkl"] != nil {
		return errors.New("it is TorchScript, not a state dict")
	}
	if f := records["byteorder"]; f != nil {
		if order, _ := readRecord(f, len("little")); string(order) != "little" {
			return errors.New("it is not little-endian")
		}
	}
	description := records["data.pkl"]
	if description == nil || description.UncompressedSize64 > uint64(s.limit) {
		return errors.New("its archive has no usable data.pkl")
	}
	pickle, err := readRecord(description, int(description.UncompressedSize64))
	if err != nil {
		return fmt.Errorf("data.pkl: %w", err)
	}
	if err := s.describe(bufio.NewReader(bytes.NewReader(pickle))); err != nil {
		return err
	}

	for _, key := range slices.Sorted(maps.Keys(s.storages)) {
		if st := s.storages[key]; len(st.views) > 0 {
			raw, err := readRecord(records["data/"+key], st.size())
			if err != nil {
				return fmt.Errorf("tensor %.200q: %w", st.views[0].name, err)
			}
			s.load(st, raw)
		}
	}
	return nil
}

func readRecord(f *zip.File, size int) ([]byte, error) {
	if f == nil || f.UncompressedSize64 != uint64(size) {
		return nil, errors.New("its data is missing or of the wrong size")
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	raw := make([]byte, size)
	if _, err := io.ReadFull(r, raw); err != nil {
		return nil, err
	}
	// Package zip checks the CRC on reaching the end. PyTorch can be told to leave it zero.
	if f.CRC32 != 0 {
		_, err = io.Copy(io.Discard, r)
	}
	return raw, err
}

// legacyMagic is the number that a legacy file's first pickle holds, as LONG1 encodes it.
const legacyMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"

// readLegacy reads the earlier format: pickles of a magic number, a version, the
// system's sizes, the tensors and the storages' keys; then each storage's length and bytes.
func readLegacy(s *stateDict, file *io.SectionReader) error {
	r := bufio.NewReader(file)
	if start, _ := r.Peek(32); !strings.Contains(string(start), legacyMagic) {
		return errors.New("it is not a file that torch.save wrote")
	}
	for range 3 {
		if _, err := unpickle(r, nil); err != nil {
			return err
		}
	}
	if err := s.describe(r); err != nil {
		return err
	}
	if s.stored > file.Size() {
		return errCutShort
	}
	value, err := unpickle(r, nil)
	if err != nil {
		return err
	}
	keys, ok := value.(*list)
	if !ok || len(keys.items) != len(s.storages) {
		return errBadPickle
	}
	for _, item := range keys.items {
		key, _ := item.(string)
		st := s.storages[key]
		if st == nil {
			return errBadPickle
		}
		delete(s.storages, key) // so that a repeated key cannot stand in for another
		raw, err := readLegacyStorage(r, st)
		if err != nil {
			return explainEOF(err)
		}
		if len(st.views) > 0 {
			s.load(st, raw)
		}
	}
	return nil
}

func readLegacyStorage(r io.Reader, st *storage) ([]byte, error) {
	var elements int64
	if err := binary.Read(r, binary.LittleEndian, &elements); err != nil {
		return nil, err
	}
	if elements != int64(st.elements) {
		return nil, errors.New("a storage's length differs from its description")
	}
	raw := make([]byte, st.size())
	_, err := io.ReadFull(r, raw)
	return raw, err
}
