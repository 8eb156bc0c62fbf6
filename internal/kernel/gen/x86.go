package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is AVX2 with FMA or, when wide, AVX-512 with VNNI.
type x86 struct {
	wide   bool
	vecs   []reg.VecVirtual
	gps    []reg.GPVirtual
	labels int
	ones   reg.VecVirtual // for AVX2's dot product, once the loop at hand has loaded them
}

var (
	asm          = avo.NewContext()
	x86Constants = map[uint32]operand.Mem{}
)

func x86Assembly() string {
	file, err := asm.Result()
	check(err)
	check(pass.Compile.Execute(file))
	text, err := printer.NewGoAsm(printer.Config{Name: "avo"}).Print(file)
	check(err)
	return string(text)
}

func (m *x86) newVec() (vec, reg.VecVirtual) {
	if m.wide {
		m.vecs = append(m.vecs, asm.ZMM())
	} else {
		m.vecs = append(m.vecs, asm.YMM())
	}
	return vec(len(m.vecs) - 1), m.vecs[len(m.vecs)-1]
}

func (m *x86) newGP() (gp, reg.GPVirtual) {
	m.gps = append(m.gps, asm.GP64())
	return gp(len(m.gps) - 1), m.gps[len(m.gps)-1]
}

func (m *x86) at(p gp, offset int) operand.Mem { return operand.Mem{Base: m.gps[p], Disp: offset} }

func (m *x86) function(name, signature string, body func()) {
	asm.Function(name)
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func" + signature)
	m.labels = 0
	body()
	asm.VZEROUPPER()
	asm.RET()
}

func (m *x86) argument(name string) gp {
	p, r := m.newGP()
	asm.Load(asm.Param(name), r)
	return p
}

func (m *x86) splat(from operand.Mem) vec {
	v, r := m.newVec()
	asm.VBROADCASTSS(from, r)
	return v
}

func (m *x86) splatArgument(name string) vec {
	argument, err := asm.Param(name).Resolve()
	check(err)
	return m.splat(argument.Addr)
}

func (m *x86) result(name string, o op, v vec) {
	whole := m.vecs[v]
	_, part := m.newVec()
	if m.wide {
		asm.VEXTRACTF32X8(operand.U8(1), whole, part.AsY())
		m.instruction(o)(part.AsY(), whole.AsY(), whole.AsY())
		asm.VEXTRACTF32X4(operand.U8(1), whole.AsY(), part.AsX())
	} else {
		asm.VEXTRACTF128(operand.U8(1), whole, part.AsX())
	}
	m.instruction(o)(part.AsX(), whole.AsX(), whole.AsX())
	for _, swap := range []operand.U8{0b01001110, 0b10110001} {
		asm.VPERMILPS(swap, whole.AsX(), part.AsX())
		m.instruction(o)(part.AsX(), whole.AsX(), whole.AsX())
	}
	result, err := asm.Return(name).Resolve()
	check(err)
	asm.VMOVSS(whole.AsX(), result.Addr)
}

func (m *x86) repeat(count gp, step int, body func()) {
	m.labels, m.ones = m.labels+1, nil
	again, done := fmt.Sprint("again", m.labels), fmt.Sprint("done", m.labels)
	asm.CMPQ(m.gps[count], operand.U32(step))
	asm.JL(operand.LabelRef(done))
	asm.Label(again)
	body()
	asm.SUBQ(operand.U32(step), m.gps[count])
	asm.CMPQ(m.gps[count], operand.U32(step))
	asm.JGE(operand.LabelRef(again))
	asm.Label(done)
}

func (m *x86) advance(p gp, bytes int)   { asm.ADDQ(operand.U32(bytes), m.gps[p]) }
func (m *x86) advanceBy(p, bytes gp)     { asm.ADDQ(m.gps[bytes], m.gps[p]) }
func (m *x86) prefetch(p gp, offset int) { asm.PREFETCHT1(m.at(p, offset)) }

func (m *x86) copyOf(p gp) gp {
	q, r := m.newGP()
	asm.MOVQ(m.gps[p], r)
	return q
}

func (m *x86) row(table, stride, index gp) gp {
	p, r := m.newGP()
	asm.MOVLQSX(m.at(index, 0), r)
	asm.IMULQ(m.gps[stride], r)
	m.advanceBy(p, table)
	return p
}

// constant loads at each use: AVX2 has too few registers to keep them, and the load ports are idle.
func (m *x86) constant(bits uint32) vec {
	if _, known := x86Constants[bits]; !known {
		x86Constants[bits] = asm.ConstData(fmt.Sprintf("bits%08x", bits), operand.U32(bits))
	}
	return m.splat(x86Constants[bits])
}

func (m *x86) element(p gp, offset int) vec { return m.splat(m.at(p, offset)) }

func (m *x86) load(s storage, p gp, offset int) vec {
	v, r := m.newVec()
	if s == halves {
		asm.VPMOVZXWD(m.at(p, offset), r)
		return m.shift(v, 16)
	}
	asm.VMOVUPS(m.at(p, offset), r)
	return v
}

func (m *x86) store(s storage, p gp, offset int, v vec) {
	to := m.at(p, offset)
	switch s {
	case halves:
		v = m.shift(v, -16)
	case bytes: // both dot products take their activations unsigned
		v = m.binary(addInts, v, m.constant(128))
	}
	switch {
	case s == words:
		asm.VMOVUPS(m.vecs[v], to)
	case m.wide && s == halves:
		asm.VPMOVDW(m.vecs[v], to)
	case m.wide:
		asm.VPMOVDB(m.vecs[v], to)
	default:
		packed := asm.XMM()
		asm.VEXTRACTI128(operand.U8(1), m.vecs[v], packed)
		asm.VPACKUSDW(packed, m.vecs[v].AsX(), packed)
		if s == halves {
			asm.VMOVDQU(packed, to)
			return
		}
		asm.VPACKUSWB(packed, packed, packed)
		asm.VMOVQ(packed, to)
	}
}

func (m *x86) instruction(o op) func(...operand.Op) {
	return map[op]func(...operand.Op){
		add: asm.VADDPS, sub: asm.VSUBPS, mul: asm.VMULPS, div: asm.VDIVPS,
		maximum: asm.VMAXPS, minimum: asm.VMINPS, addInts: asm.VPADDD, and: asm.VANDPS,
		sqrt: asm.VSQRTPS, roundToInt: asm.VCVTPS2DQ, intToFloat: asm.VCVTDQ2PS, clone: asm.VMOVAPS,
	}[o]
}

func (m *x86) emit(instruction func(...operand.Op), inputs ...operand.Op) vec {
	v, r := m.newVec()
	instruction(append(inputs, r)...)
	return v
}

func (m *x86) unary(o op, a vec) vec     { return m.emit(m.instruction(o), m.vecs[a]) }
func (m *x86) binary(o op, a, b vec) vec { return m.emit(m.instruction(o), m.vecs[b], m.vecs[a]) }

func (m *x86) shift(a vec, left int) vec {
	if left < 0 {
		return m.emit(asm.VPSRLD, operand.U8(-left), m.vecs[a])
	}
	return m.emit(asm.VPSLLD, operand.U8(left), m.vecs[a])
}

func (m *x86) accumulate(o op, acc, a vec)       { m.instruction(o)(m.vecs[a], m.vecs[acc], m.vecs[acc]) }
func (m *x86) mulAdd(acc, a, b vec)              { asm.VFMADD231PS(m.vecs[a], m.vecs[b], m.vecs[acc]) }
func (m *x86) mulAddElement(acc, a, element vec) { m.mulAdd(acc, a, element) }

func (m *x86) dotAddElement(acc, weights, element vec) {
	if m.wide {
		asm.VPDPBUSD(m.vecs[weights], m.vecs[element], m.vecs[acc])
		return
	}
	// VPMADDUBSW saturates at 16 bits, which the kernel package's packing keeps it from reaching.
	if m.ones == nil {
		m.ones = m.vecs[m.constant(0x00010001)]
	}
	products, r := m.newVec()
	asm.VPMADDUBSW(m.vecs[weights], m.vecs[element], r)
	asm.VPMADDWD(m.ones, r, r)
	m.accumulate(addInts, acc, products)
}
