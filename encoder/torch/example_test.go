//go:build libtorch

package torch_test

import (
	"fmt"

	"persner/encoder/torch"
)

func ExampleNew() {
	fmt.Println(torch.New(torch.Options{Device: "cpu", Float32: true}))
	// Output: cpu, float32 <nil>
}
