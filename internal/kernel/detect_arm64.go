//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func detect() []*instructionSet {
	set := setNEON
	if !cpu.ARM64.HasASIMDDP {
		set.int8Tiles = portableTiles(portableInt8Tile)
	}
	return []*instructionSet{&set}
}
