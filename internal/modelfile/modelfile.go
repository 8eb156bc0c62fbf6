// Package modelfile reads and writes persner's model files, and reads other
// people's plain safetensors.
//
// A model file is a valid safetensors file:
//
//	8 bytes  the header's length, little-endian
//	header   JSON, padded with spaces so that the data starts at a multiple of 64
//	data     the F32 tensors, then I8, then U8, each group in order of name
//	4 bytes  the tensor "__crc32c__": the CRC-32C of all earlier bytes, little-endian
//
// The header opens with
//
//	{"__metadata__":{"format":"persner","version":"1","kind":"…","meta":"…"},
//
// in which meta is a JSON document held as a string, since safetensors allows
// only strings there. Every later version keeps format and version.
package modelfile

import (
	"encoding/json"
	"errors"
	"hash/crc32"

	"persner/encoder"
)

// Version is the format that Write writes, and the newest that can be read.
const Version = 1

// A File is the content of a model file.
type File struct {
	Kind    string          // what the file is, such as "model" or "language model"
	Meta    json.RawMessage // kept byte for byte; may be empty
	Weights encoder.Weights
}

// Every error about a file's content wraps one of these.
var (
	ErrCorrupt     = errors.New("damaged model file")
	ErrNotModel    = errors.New("not a persner model file")
	ErrNewerFormat = errors.New("model file from a newer persner")
)

const (
	formatName   = "persner"
	checksumName = "__crc32c__"
	// signature follows the length. It tells a broken header from a foreign one.
	signature = `{"` + metadataName + `":{"format":"` + formatName + `"`
)

// metadata is the header's "__metadata__", in the order that signature needs.
type metadata struct {
	Format  string `json:"format"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
	Meta    string `json:"meta"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)
