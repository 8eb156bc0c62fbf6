package modelfile

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/x448/float16"
)

// A DType is the type of a tensor's elements, by its name in safetensors.
type DType string

// The types that hold weights, and those of the buffers stored beside them.
const (
	F16  DType = "F16"
	BF16 DType = "BF16"
	F32  DType = "F32"
	F64  DType = "F64"
	Bool DType = "BOOL"
	U8   DType = "U8"
	I8   DType = "I8"
	I16  DType = "I16"
	I32  DType = "I32"
	I64  DType = "I64"
)

// Size returns the bytes in one element, or 0 for an unsupported type.
func (d DType) Size() int {
	switch d {
	case Bool, U8, I8:
		return 1
	case F16, BF16, I16, "U16":
		return 2
	case F32, I32, "U32":
		return 4
	case F64, I64, "U64":
		return 8
	}
	return 0
}

// IsFloat reports whether Floats can convert the type.
func (d DType) IsFloat() bool { return d == F16 || d == BF16 || d == F32 || d == F64 }

// Floats converts little-endian elements of a floating-point type.
// The result aliases raw if that already is an aligned array of float32.
func (d DType) Floats(raw []byte) []float32 {
	if d == F32 && littleEndian && len(raw) > 0 && uintptr(unsafe.Pointer(&raw[0]))%4 == 0 {
		return reinterpret[float32](raw)
	}
	floats := make([]float32, len(raw)/d.Size())
	switch d {
	case F16:
		for i := range floats {
			floats[i] = float16.Frombits(binary.LittleEndian.Uint16(raw[2*i:])).Float32()
		}
	case BF16:
		for i := range floats {
			floats[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	case F32:
		for i := range floats {
			floats[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	case F64:
		for i := range floats {
			floats[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:])))
		}
	}
	return floats
}

// Elements returns the product of a shape. It fails on a negative dimension,
// and on a product whose size in bytes could overflow.
func Elements(shape []int) (n int, ok bool) {
	n, bound := 1, 1
	for _, dim := range shape {
		// An empty dimension does not excuse the others: callers multiply those too.
		if dim < 0 || dim > math.MaxInt/8/bound {
			return 0, false
		}
		n, bound = n*dim, bound*max(dim, 1)
	}
	return n, true
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// floatBytes returns the little-endian form of floats, without a copy where that is the machine's.
func floatBytes(floats []float32) []byte {
	if littleEndian {
		return reinterpret[byte](floats)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, floats) // fails only for other types
	return raw
}

// reinterpret views the memory of s as another type. Appending to the result copies it.
func reinterpret[To, From float32 | int8 | byte](s []From) []To {
	if len(s) == 0 {
		return []To{}
	}
	n := uintptr(len(s)) * unsafe.Sizeof(s[0]) / unsafe.Sizeof(To(0))
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), n)
}
