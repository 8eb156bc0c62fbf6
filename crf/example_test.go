package crf_test

import (
	"fmt"
	"log"

	"persner/crf"
)

func Example() {
	model, err := crf.NewIOB2([]string{"O", "B-LOC", "I-LOC"})
	if err != nil {
		log.Fatal(err)
	}
	// Word by word the best tags would be O, I-LOC, O, which IOB2 forbids.
	lattice, err := model.Lattice([][]float64{{1, 0.5, 0}, {0, 0, 3}, {2, 0, 0}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(lattice.Viterbi(nil))

	paths, err := lattice.NBest(2)
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range paths {
		fmt.Printf("%v %.2f\n", path.Tags, path.Probability())
	}
	fmt.Printf("entropy %.2f\n", lattice.Entropy())
	// Output:
	// [1 2 0]
	// [1 2 0] 0.63
	// [1 2 1] 0.09
	// entropy 1.41
}

func ExampleLattice_PartialLoss() {
	model, err := crf.New(2)
	if err != nil {
		log.Fatal(err)
	}
	lattice, err := model.Lattice([][]float64{{0, 0}, {0, 0}})
	if err != nil {
		log.Fatal(err)
	}
	// The first word has tag 1, and nobody has labelled the second.
	var grad crf.Gradient
	loss, err := lattice.PartialLoss([][]int{{1}, nil}, &grad)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %.1f\n", loss, grad.Scores)
	// Output: 0.693 [0.5 -0.5 0.0 0.0]
}
