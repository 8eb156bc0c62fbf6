package torch

// Options choose where and how a back end computes. The zero value suits most.
type Options struct {
	Device  string // "cpu", "cuda" or "cuda:N"; empty takes CUDA if libtorch has it
	Float32 bool   // never bfloat16
	Threads int    // on the CPU; 0 is GOMAXPROCS
}
