//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func detect() (sets []*instructionSet) {
	x := &cpu.X86
	if x.HasAVX2 && x.HasFMA {
		sets = append(sets, &setAVX2)
	}
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512VNNI {
		sets = append(sets, &setAVX512)
	}
	return sets
}
