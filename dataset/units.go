package dataset

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A unit is what a format's offsets count. The two differ after an emoji.
type unit int

const (
	codePoints unit = iota
	utf16Units
)

func (u unit) String() string {
	if u == utf16Units {
		return "UTF-16 units"
	}
	return "code points"
}

func (u unit) width(r rune) int {
	if u == utf16Units {
		return utf16.RuneLen(r)
	}
	return 1
}

// fromBytes converts ranges of bytes that are in order and do not overlap.
func (u unit) fromBytes(text string, offsets []Offset) [][2]int {
	at, count := 0, 0
	advance := func(to int) int {
		for _, r := range text[at:to] {
			count += u.width(r)
		}
		at = to
		return count
	}
	converted := make([][2]int, len(offsets))
	for i, offset := range offsets {
		converted[i] = [2]int{advance(offset.Start), advance(offset.End)}
	}
	return converted
}

// A ruler converts offsets in a unit to bytes.
type ruler struct {
	unit  unit
	bytes []int32 // by offset; -1 in the middle of a character
}

func (u unit) ruler(text string) ruler {
	bytes := make([]int32, 0, utf8.RuneCountInString(text)+1)
	for at, r := range text {
		bytes = append(bytes, int32(at))
		if u.width(r) == 2 {
			bytes = append(bytes, -1)
		}
	}
	return ruler{u, append(bytes, int32(len(text)))}
}

func (r ruler) measure(start, end gjson.Result) (Offset, error) {
	if start.Type != gjson.Number || end.Type != gjson.Number {
		return Offset{}, errors.New("an offset is missing or is not a number")
	}
	from, to, ok := readRange(start, end, len(r.bytes)-1)
	if !ok || r.bytes[from] < 0 || r.bytes[to] < 0 {
		return Offset{}, fmt.Errorf("the offsets %.40s and %.40s do not mark whole characters in a text of %d %s",
			start.Raw, end.Raw, len(r.bytes)-1, r.unit)
	}
	return Offset{int(r.bytes[from]), int(r.bytes[to])}, nil
}

// readRange requires whole numbers with 0 ≤ start < end ≤ limit.
func readRange(start, end gjson.Result, limit int) (from, to int, ok bool) {
	whole := func(n gjson.Result) bool { return n.Type == gjson.Number && n.Num == math.Trunc(n.Num) }
	if !whole(start) || !whole(end) || start.Num < 0 || start.Num >= end.Num || end.Num > float64(limit) {
		return 0, 0, false
	}
	return int(start.Num), int(end.Num), true
}

// readOffsets reads the places of words, which persner writes in code points.
func readOffsets(list gjson.Result, text string) ([]Offset, error) {
	ruler := codePoints.ruler(text)
	offsets := make([]Offset, 0, min(strings.Count(list.Raw, "["), len(text)))
	for _, pair := range list.ForEach {
		offset, err := ruler.measure(pair.Get("0"), pair.Get("1"))
		if err != nil {
			return nil, err
		}
		if len(offsets) > 0 && offset.Start < offsets[len(offsets)-1].End {
			return nil, fmt.Errorf("the word at %s is out of order", quote(pair.Raw))
		}
		offsets = append(offsets, offset)
	}
	return offsets, nil
}
