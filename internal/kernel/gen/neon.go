package main

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// neon is Arm's Advanced SIMD with the dot-product extension. Go's assembler
// knows few of its arithmetic instructions, so those are written as words.
type neon struct {
	text      strings.Builder
	offsets   map[string]int64
	program   program
	constants map[uint32]vec
	gps       int
}

type encoding struct {
	name string
	bits uint32
}

var (
	neonOps = map[op]encoding{
		add: {"FADD", 0x4e20d400}, sub: {"FSUB", 0x4ea0d400}, mul: {"FMUL", 0x6e20dc00}, div: {"FDIV", 0x6e20fc00},
		maximum: {"FMAX", 0x4e20f400}, minimum: {"FMIN", 0x4ea0f400}, addInts: {"ADD", 0x4ea08400}, and: {"AND", 0x4e201c00},
		sqrt: {"FSQRT", 0x6ea1f800}, roundToInt: {"FCVTNS", 0x4e21a800}, intToFloat: {"SCVTF", 0x4e21d800},
	}
	fmla        = encoding{"FMLA", 0x4e20cc00}
	fmlaElement = encoding{"FMLA by element", 0x4f801000}
	sdotElement = encoding{"SDOT by element", 0x4f80e000}
	toHalves    = encoding{"XTN 4H", 0x0e612800}
	toBytes     = encoding{"XTN 8B", 0x0e212800}
	fromHalves  = encoding{"SHLL 16", 0x2e613800}
)

func (m *neon) assembly() string { return "#include \"textflag.h\"\n" + m.text.String() }

func (m *neon) function(name, signature string, body func()) {
	parsed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "func"+signature)
	check(err)
	function := parsed.Type.(*types.Signature)
	m.offsets, m.program, m.constants, m.gps = map[string]int64{}, program{}, map[uint32]vec{}, 0
	var size int64
	for _, list := range []*types.Tuple{function.Params(), function.Results()} {
		if list.Len() > 0 {
			size = (size + 7) &^ 7
		}
		for v := range list.Variables() { // the signatures put wide arguments first, so there is no padding
			m.offsets[v.Name()] = size
			size += types.SizesFor("gc", "arm64").Sizeof(v.Type())
		}
	}
	body()
	fmt.Fprintf(&m.text, "\n// func %s%s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n%s\tRET\n", name, signature, name, size, m.program.allocate(32))
}

// line adds an instruction whose %d verbs, after those that args fill, are the vectors.
func (m *neon) line(vecs []vec, format string, args ...any) {
	m.program.add(vecs, func(registers []any) string {
		return "\t" + fmt.Sprintf(fmt.Sprintf(format, args...), registers...)
	})
}

// word adds an instruction with the usual fields Rd, Rn and Rm.
func (m *neon) word(e encoding, vecs ...vec) vec {
	m.program.add(vecs, func(registers []any) string {
		bits := e.bits
		for i, r := range registers {
			bits |= uint32(r.(int)) << []int{0, 5, 16}[i]
		}
		return fmt.Sprintf("\tWORD $0x%08x // %s %v", bits, e.name, registers)
	})
	return vecs[0]
}

// define adds an instruction whose last operand is a new vector.
func (m *neon) define(inputs []vec, format string, args ...any) vec {
	v := m.program.newVec()
	m.line(append(inputs, v), format, args...)
	return v
}

func (m *neon) newGP() gp {
	if m.gps++; m.gps > 17 {
		check(fmt.Errorf("out of general registers"))
	}
	return gp(m.gps) // R0 is scratch
}

func (m *neon) argument(name string) gp {
	p := m.newGP()
	m.line(nil, "MOVD %s+%d(FP), R%d", name, m.offsets[name], p)
	return p
}

func (m *neon) splatArgument(name string) vec {
	scalar := m.define(nil, "FMOVS %s+%d(FP), F%%d", name, m.offsets[name])
	return m.define([]vec{scalar}, "VDUP V%%d.S[0], V%%d.S4")
}

func (m *neon) result(name string, o op, v vec) {
	for _, rotation := range []int{8, 4} {
		m.accumulate(o, v, m.define([]vec{v, v}, "VEXT $%d, V%%d.B16, V%%d.B16, V%%d.B16", rotation))
	}
	m.line([]vec{v}, "FMOVS F%%d, %s+%d(FP)", name, m.offsets[name])
}

func (m *neon) repeat(count gp, step int, body func()) {
	label := len(m.program.steps)
	m.line(nil, "CMP $%d, R%d\n\tBLT done%d\n\nagain%[3]d:", step, count, label)
	m.program.loop(body)
	m.line(nil, "SUB $%d, R%d\n\tCMP $%[1]d, R%[2]d\n\tBGE again%d\n\ndone%[3]d:", step, count, label)
}

func (m *neon) advance(p gp, bytes int)   { m.line(nil, "ADD $%d, R%d", bytes, p) }
func (m *neon) advanceBy(p, bytes gp)     { m.line(nil, "ADD R%d, R%d", bytes, p) }
func (m *neon) prefetch(p gp, offset int) { m.line(nil, "PRFM %d(R%d), PLDL2KEEP", offset, p) }

func (m *neon) copyOf(p gp) gp {
	q := m.newGP()
	m.line(nil, "MOVD R%d, R%d", p, q)
	return q
}

func (m *neon) row(table, stride, index gp) gp {
	p := m.newGP()
	m.line(nil, "MOVW (R%d), R%d\n\tMUL R%d, R%[2]d", index, p, stride)
	m.advanceBy(p, table)
	return p
}

// constant keeps each in a register from the function's start.
func (m *neon) constant(bits uint32) vec {
	if _, known := m.constants[bits]; !known {
		m.program.atStart(func() { m.constants[bits] = m.define(nil, "MOVD $0x%08x, R0\n\tVDUP R0, V%%d.S4", bits) })
	}
	return m.constants[bits]
}

func (m *neon) element(p gp, offset int) vec { return m.define(nil, "FMOVS %d(R%d), F%%d", offset, p) }

var neonMoves = map[storage]string{words: "FMOVQ", halves: "FMOVD", bytes: "FMOVS"}

func (m *neon) load(s storage, p gp, offset int) vec {
	v := m.define(nil, "%s %d(R%d), F%%d", neonMoves[s], offset, p)
	if s == halves {
		m.word(fromHalves, v, v)
	}
	return v
}

func (m *neon) store(s storage, p gp, offset int, v vec) {
	switch s {
	case halves:
		v = m.word(toHalves, m.program.newVec(), m.shift(v, -16))
	case bytes:
		v = m.word(toBytes, m.program.newVec(), m.word(toHalves, m.program.newVec(), v))
	}
	m.line([]vec{v}, "%s F%%d, %d(R%d)", neonMoves[s], offset, p)
}

func (m *neon) unary(o op, a vec) vec {
	if o == clone {
		return m.define([]vec{a}, "VMOV V%%d.B16, V%%d.B16")
	}
	return m.word(neonOps[o], m.program.newVec(), a)
}

func (m *neon) binary(o op, a, b vec) vec { return m.word(neonOps[o], m.program.newVec(), a, b) }

func (m *neon) shift(a vec, left int) vec {
	if left < 0 {
		return m.define([]vec{a}, "VUSHR $%d, V%%d.S4, V%%d.S4", -left)
	}
	return m.define([]vec{a}, "VSHL $%d, V%%d.S4, V%%d.S4", left)
}

func (m *neon) accumulate(o op, acc, a vec)             { m.word(neonOps[o], acc, acc, a) }
func (m *neon) mulAdd(acc, a, b vec)                    { m.word(fmla, acc, a, b) }
func (m *neon) mulAddElement(acc, a, element vec)       { m.word(fmlaElement, acc, a, element) }
func (m *neon) dotAddElement(acc, weights, element vec) { m.word(sdotElement, acc, weights, element) }
