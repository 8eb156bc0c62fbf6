package main

import (
	"errors"
	"slices"
	"strings"
)

// A program is a function's instructions before their vectors have registers.
// avo does this job for x86.
type program struct {
	start, steps []step
	vecs         int
}

type step struct {
	vecs   []vec
	format func(registers []any) string // nil where the step only keeps vectors alive
}

func (p *program) newVec() vec {
	p.vecs++
	return vec(p.vecs - 1)
}

func (p *program) add(vecs []vec, format func([]any) string) {
	p.steps = append(p.steps, step{vecs, format})
}

// atStart puts what emit adds before everything else.
func (p *program) atStart(emit func()) {
	p.start, p.steps = p.steps, p.start
	emit()
	p.start, p.steps = p.steps, p.start
}

// loop keeps the vectors that body takes from outside alive until its end.
func (p *program) loop(body func()) {
	before := len(p.steps)
	body()
	var outer []vec
	for _, s := range slices.Concat(p.start, p.steps[:before]) {
		for _, v := range s.vecs {
			if mentions(p.steps[before:], v) {
				outer = append(outer, v)
			}
		}
	}
	p.add(outer, nil)
}

func mentions(steps []step, v vec) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return slices.Contains(s.vecs, v) })
}

// allocate gives each vector a register from its first mention to its last.
func (p *program) allocate(registers int) string {
	const free = vec(-1)
	steps, holder := slices.Concat(p.start, p.steps), slices.Repeat([]vec{free}, registers)
	var text strings.Builder
	for i, s := range steps {
		var assigned []any
		for _, v := range s.vecs {
			if !slices.Contains(holder, v) {
				if !slices.Contains(holder, free) {
					check(errors.New("out of vector registers"))
				}
				holder[slices.Index(holder, free)] = v
			}
			assigned = append(assigned, slices.Index(holder, v))
		}
		if s.format != nil {
			text.WriteString(s.format(assigned) + "\n")
		}
		for r, v := range holder {
			if !mentions(steps[i+1:], v) {
				holder[r] = free
			}
		}
	}
	return text.String()
}
