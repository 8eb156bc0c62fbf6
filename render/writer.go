package render

import (
	"fmt"
	"hash/fnv"
	"iter"
	"strings"

	"persner"
)

// A Writer writes lines in one format.
type Writer interface {
	Write(persner.Line) error
	// Close ends the document. It does not close the destination.
	Close() error
}

// A lineWriter is a format that needs no ending.
type lineWriter func(persner.Line) error

func (w lineWriter) Write(line persner.Line) error {
	if err := check(line); err != nil {
		return err
	}
	return w(line)
}

func (lineWriter) Close() error { return nil }

// check is for lines that a caller has put together.
func check(line persner.Line) error {
	done := 0
	for i, e := range line.Entities {
		if e.Start < done || e.End <= e.Start || e.End > len(line.Text) || line.Text[e.Start:e.End] != e.Text {
			return fmt.Errorf("render: entity %d is not the line's bytes %d to %d, or does not follow the one before", i+1, e.Start, e.End)
		}
		done = e.End
	}
	return nil
}

// stretches yields a line's text in order, each part with its entity or with nil.
func stretches(line persner.Line) iter.Seq2[string, *persner.Entity] {
	return func(yield func(string, *persner.Entity) bool) {
		done := 0
		for i := range line.Entities {
			e := &line.Entities[i]
			if !yield(line.Text[done:e.Start], nil) || !yield(e.Text, e) {
				return
			}
			done = e.End
		}
		yield(line.Text[done:], nil)
	}
}

const colours = 6

// colourOf gives the usual types a colour each, however a corpus spells them.
func colourOf(entityType string) int {
	name := strings.ToUpper(entityType)
	for colour, usual := range [...]string{"PER", "LOC", "ORG", "EVE", "DAT", "FAC"} {
		if strings.HasPrefix(name, usual) {
			return colour
		}
	}
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return 3 + int(hash.Sum32()%(colours-3))
}
