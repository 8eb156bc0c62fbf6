// Tag finds the entities of a sentence with the embedded model.
package main

import (
	"context"
	"fmt"
	"log"

	"persner"
)

func main() {
	rec, err := persner.Default()
	if err != nil {
		log.Fatal(err)
	}
	entities, err := rec.Recognize(context.Background(), "علی رضایی در اصفهان زندگی می‌کند.")
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range entities {
		fmt.Printf("%s %s, bytes %d to %d, %.2f\n", e.Type, e.Text, e.Start, e.End, e.Score)
	}
}
