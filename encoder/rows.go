package encoder

// Tables that train by rows. A corpus uses few of a vocabulary's rows and a batch
// fewer still, so only those have moments and only those are visited.

import (
	"encoding/binary"
	"fmt"
	"slices"

	"persner/internal/kernel"
)

type rowIndex struct {
	width   int
	places  []rowPlace // for each row
	used    []int32    // the rows that have moments
	current []int32    // the rows that have a gradient
}

// A rowPlace counts from 1, so that 0 is none.
type rowPlace struct{ moments, gradient int32 }

func newRowIndex(rows, width int) *rowIndex {
	return &rowIndex{width: width, places: make([]rowPlace, rows)}
}

// AddToRow adds the first values of gradient to one row's.
func (p *Parameter) AddToRow(row int32, gradient []float32) {
	if p.table == nil {
		width := len(p.Values) / p.shape[0]
		kernel.AddScaled(p.Gradient()[int(row)*width:], gradient[:width], 1)
		return
	}
	t, place := p.table, &p.table.places[row]
	gradient = gradient[:t.width]
	if place.gradient != 0 {
		kernel.AddScaled(p.gradient[int(place.gradient-1)*t.width:], gradient, 1)
		return
	}
	p.pending = true
	t.current = append(t.current, row)
	place.gradient = int32(len(t.current))
	p.gradient = append(p.gradient, gradient...)
	if place.moments == 0 {
		p.addMoments(row)
	}
}

// spreadRows gives every row a gradient, in the order of the rows.
func (p *Parameter) spreadRows() {
	t := p.table
	if len(t.current) == len(t.places) && slices.IsSorted(t.current) {
		return
	}
	whole := make([]float32, len(p.Values))
	for i, row := range t.current {
		copy(whole[int(row)*t.width:], p.gradient[i*t.width:][:t.width])
		t.places[row].gradient = 0
	}
	t.current, p.gradient = t.current[:0], p.gradient[:0]
	for row := range t.places {
		p.AddToRow(int32(row), whole[row*t.width:])
	}
}

func (p *Parameter) row(row int32) []float32 {
	return p.Values[int(row)*p.table.width:][:p.table.width]
}

func (p *Parameter) addMoments(row int32) {
	t := p.table
	t.used = append(t.used, row)
	t.places[row].moments = int32(len(t.used))
	if p.changes != nil {
		p.changes.first = append(p.changes.first, p.row(row)...)
	}
	for _, moment := range []*[]float32{&p.Mean, &p.Square} {
		if len(*moment)+t.width > cap(*moment) {
			*moment = slices.Grow(*moment, min(len(*moment), len(p.Values)-len(*moment)))
		}
		*moment = append(*moment, make([]float32, t.width)...)
	}
}

func (p *Parameter) updateRows(adam *kernel.AdamW) {
	t := p.table
	for i, row := range t.current {
		place := &t.places[row]
		at := int(place.moments-1) * t.width
		adam.Update(p.row(row), p.Mean[at:], p.Square[at:], p.gradient[i*t.width:][:t.width])
		place.gradient = 0
	}
	t.current, p.gradient = t.current[:0], p.gradient[:0]
}

func (t *rowIndex) stored() Tensor {
	data := make([]byte, 0, 4*len(t.used))
	for _, row := range t.used {
		data = binary.LittleEndian.AppendUint32(data, uint32(row))
	}
	return Blob(data)
}

func (p *Parameter) restoreRows(stored Tensor) error {
	p.table, p.Mean, p.Square = newRowIndex(len(p.table.places), p.table.width), nil, nil
	if p.changes != nil {
		p.changes.first = nil
	}
	for i := range len(stored.Bytes) / 4 {
		row := binary.LittleEndian.Uint32(stored.Bytes[4*i:])
		if uint64(row) >= uint64(len(p.table.places)) {
			return fmt.Errorf("the state has moments for row %d of %s, which has %d", row, p.name, len(p.table.places))
		}
		p.addMoments(int32(row))
	}
	return nil
}
