//go:build libtorch

package torch

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	lib "github.com/sugarme/gotch/libtch"
	processor "golang.org/x/sys/cpu"

	"persner/encoder"
	"persner/encoder/cpu"
)

const hostDevice = -1 // gotch numbers CUDA's devices from 0

type backend struct {
	device  int32
	kind    kind // of activations and of the weights that products read
	threads int
	onHost  bool // false on a GPU, and in the tests that run a GPU's code on the CPU
}

// New returns the back end, or [encoder.ErrNoBackend] in a build without the libtorch tag.
func New(options Options) (encoder.TrainingBackend, error) {
	device, err := findDevice(options.Device)
	if err != nil {
		return nil, err
	}
	if options.Threads < 0 {
		return nil, fmt.Errorf("torch: %d threads", options.Threads)
	}
	b := &backend{device: device, kind: float32Kind, threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0)), onHost: device == hostDevice}
	if !options.Float32 && b.hasBfloat16() {
		b.kind = bfloat16Kind
	}
	return b, nil
}

func findDevice(name string) (int32, error) {
	gpus := int(lib.AtcCudaDeviceCount())
	switch {
	case name == "cpu" || name == "" && gpus == 0:
		return hostDevice, nil
	case name == "" || name == "cuda":
		name = "cuda:0"
	}
	number, isCUDA := strings.CutPrefix(name, "cuda:")
	index, err := strconv.Atoi(number)
	if !isCUDA || err != nil || index < 0 {
		return 0, fmt.Errorf("torch: the device %q is not cpu, cuda or cuda:N", name)
	}
	if index >= gpus {
		return 0, fmt.Errorf("torch: no device %s: this libtorch sees %d GPUs; set LIBTORCH to a CUDA build and build again", name, gpus)
	}
	return int32(index), nil
}

func (b *backend) hasBfloat16() bool {
	if b.device == hostDevice {
		return processor.X86.HasAVX512BF16
	}
	// gotch cannot ask a GPU what it supports, so try a product.
	w := newWorker(b)
	defer w.stop()
	return w.do(func(s *scope) error {
		square := s.zeros(bfloat16Kind, 1, 8, 8)
		s.binary(lib.AtgBmm, square, square)
		return nil
	}) == nil
}

// String names what computes, such as "cpu, bfloat16".
func (b *backend) String() string {
	device, precision := "cpu", "float32"
	if b.device != hostDevice {
		device = fmt.Sprint("cuda:", b.device)
	}
	if b.kind == bfloat16Kind {
		precision = "bfloat16"
	}
	return device + ", " + precision
}

func (b *backend) Load(weights encoder.Weights) (encoder.Network, error) {
	return b.Train(weights, func(string) encoder.Rule { return encoder.Rule{Frozen: true} })
}

// Runner keeps a GPU at work, in float32 so that a model tags as it will once saved. On the CPU plain Go is faster.
func (b *backend) Runner() encoder.Backend {
	if b.onHost {
		return cpu.Backend{}
	}
	exact := *b
	exact.kind = float32Kind
	return &exact
}
