// Crf decodes scores of your own, and links nothing else of persner.
package main

import (
	"fmt"
	"log"

	"persner/crf"
)

func main() {
	tags := []string{"O", "B-PER", "I-PER"}
	model, err := crf.NewIOB2(tags)
	if err != nil {
		log.Fatal(err)
	}
	// A row for each word. Alone, the first two would be O and I-PER, which IOB2 forbids.
	lattice, err := model.Lattice([][]float64{{1, 0.5, 0}, {0, 0, 3}, {2, 0, 0}})
	if err != nil {
		log.Fatal(err)
	}
	paths, err := lattice.NBest(2)
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range paths {
		for _, tag := range path.Tags {
			fmt.Print(tags[tag], " ")
		}
		fmt.Printf("%.2f\n", path.Probability())
	}
	fmt.Printf("entropy %.2f\n", lattice.Entropy())
}
