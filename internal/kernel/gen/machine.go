package main

// Registers are numbered without limit; each machine assigns the real ones.
type (
	vec int // 32-bit lanes
	gp  int // a pointer or a count
)

type op int

const (
	add op = iota
	sub
	mul
	div
	maximum
	minimum
	addInts
	and
	sqrt
	roundToInt
	intToFloat
	clone
)

// A storage is how lanes lie in memory.
type storage int

const (
	words  storage = 4 // as they are
	halves storage = 2 // their upper 16 bits, which is bfloat16
	bytes  storage = 1 // integers within ±127, as the int8 tiles read them; stored only
)

// A machine emits one instruction set. Offsets are in bytes.
type machine interface {
	function(name, signature string, body func())
	argument(name string) gp
	splatArgument(name string) vec
	// result returns the lanes of v, folded by o, under the given name.
	result(name string, o op, v vec)

	// repeat runs body, and takes step from count, while count is at least step.
	repeat(count gp, step int, body func())
	advance(p gp, bytes int)
	advanceBy(p, bytes gp)
	copyOf(p gp) gp
	// row returns table + stride·(the int32 at index).
	row(table, stride, index gp) gp
	prefetch(p gp, offset int)

	constant(bits uint32) vec
	load(s storage, p gp, offset int) vec
	store(s storage, p gp, offset int, v vec)
	// element loads four bytes for mulAddElement or dotAddElement to use in every lane.
	element(p gp, offset int) vec

	unary(o op, a vec) vec
	binary(o op, a, b vec) vec
	shift(a vec, left int) vec // logically right when negative
	// The rest change acc in place.
	accumulate(o op, acc, a vec)
	mulAdd(acc, a, b vec)
	mulAddElement(acc, a, element vec)
	// dotAddElement adds, in each lane, the dot product of four int8 weights and the element.
	dotAddElement(acc, weights, element vec)
}
