package cpu_test

import (
	"fmt"

	"persner/encoder"
	"persner/encoder/cpu"
)

func ExampleBackend() {
	network, _ := cpu.Backend{}.Load(encoder.Weights{
		"sum.weight": {Shape: []int{1, 2}, Floats: []float32{1, 1}},
		"sum.bias":   {Shape: []int{1}, Floats: []float32{10}},
	})
	_ = network.Run(func(g encoder.Graph) error {
		fmt.Println(g.Read(nil, g.Linear(g.Input([]float32{1, 2, 3, 4}, 2), "sum", encoder.Identity)))
		return nil
	})
	// Output: [13 17]
}
