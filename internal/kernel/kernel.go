// Package kernel is the arithmetic under the encoders, with SIMD where the
// processor has it: AVX-512 with VNNI, AVX2 with FMA, or NEON.
//
// Each function's Go loop is its definition. The assembly, which gen writes,
// does the whole vectors and leaves the remainder to that loop. The build tag
// purego switches the assembly off; GODEBUG=cpu.avx512f=off selects AVX2.
//
// A slice that is too short is the caller's bug, and panics before any assembly runs.
package kernel

//go:generate go run -C gen .

type instructionSet struct {
	vectorKernels
	name      string
	lanes     int  // float32 values in a vector
	panel     int  // columns in the widest tile
	unsigned  bool // quantised activations are stored plus 128
	saturates bool // the int8 tiles are exact only within pairLimit

	floatTiles [][]floatTile // [rows-1][vectors-1]
	int8Tiles  [][]int8Tile
}

// available ends with the best.
var (
	available = append([]*instructionSet{&setPortable}, detect()...)
	active    = available[len(available)-1]
)

// InstructionSet names the kernels in use.
func InstructionSet() string { return active.name }

// whole returns how many of n values the assembly takes.
func whole(n int) int {
	if active == &setPortable {
		return 0
	}
	return n &^ (active.lanes - 1)
}
