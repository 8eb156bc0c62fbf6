package encoder_test

import (
	"fmt"

	"persner/encoder"
)

// A Trainer that embeds Parameters only has to add up gradients.
func ExampleParameters() {
	var parameters encoder.Parameters
	x := parameters.Add("x", encoder.Zeros(1), encoder.Rule{})
	for range 300 {
		x.Gradient()[0] = 2 * (x.Values[0] - 3) // of (x - 3)²
		_ = parameters.Update(encoder.Update{Rate: 0.1, Scale: 1})
	}
	fmt.Printf("%.2f\n", x.Values[0])
	// Output: 3.00
}
