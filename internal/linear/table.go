package linear

import (
	"encoding/binary"

	"persner/encoder"
)

// A table numbers hashes in the order in which they were added. It is open
// addressing on the hash itself, which spares a Go map's second hashing.
type table struct {
	keys  []uint64
	slots []slot // a power of two, at most half full
}

type slot struct {
	key    uint64
	number int32 // from 1, so that 0 is an empty slot
}

func newTable(room int) *table {
	size := 16
	for size < 2*room {
		size *= 2
	}
	return &table{slots: make([]slot, size)}
}

func (t *table) slot(key uint64) *slot {
	mask := uint64(len(t.slots) - 1)
	for i := key & mask; ; i = (i + 1) & mask {
		if s := &t.slots[i]; s.key == key || s.number == 0 {
			return s
		}
	}
}

// find returns -1 for a key that was never added.
func (t *table) find(key uint64) int32 { return t.slot(key).number - 1 }

func (t *table) add(key uint64) int32 {
	s := t.slot(key)
	if s.number != 0 {
		return s.number - 1
	}
	t.keys = append(t.keys, key)
	*s = slot{key, int32(len(t.keys))}
	if 2*len(t.keys) > len(t.slots) {
		t.slots = make([]slot, 2*len(t.slots))
		for i, key := range t.keys {
			*t.slot(key) = slot{key, int32(i + 1)}
		}
	}
	return int32(len(t.keys) - 1)
}

func (t *table) stored() encoder.Tensor {
	data := make([]byte, 0, 8*len(t.keys))
	for _, key := range t.keys {
		data = binary.LittleEndian.AppendUint64(data, key)
	}
	return encoder.Blob(data)
}

func restoreTable(stored encoder.Tensor) *table {
	t := newTable(len(stored.Bytes) / 8)
	for i := range len(stored.Bytes) / 8 {
		t.add(binary.LittleEndian.Uint64(stored.Bytes[8*i:]))
	}
	return t
}
