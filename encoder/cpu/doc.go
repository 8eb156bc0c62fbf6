// Package cpu is the back end that infers in plain Go, in float32 or int8, with
// SIMD kernels chosen at run time. It needs no cgo, and persner.Load uses it by default.
//
// Concurrent passes take a core each. When cores are spare, one pass spreads over them.
package cpu
