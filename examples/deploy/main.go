// Deploy tags standard input with any trained model, in a static binary.
//
//	CGO_ENABLED=0 go build ./examples/deploy
//	./deploy news.model < news.txt
package main

import (
	"context"
	"log"
	"os"

	"persner"
	"persner/render"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: deploy MODEL")
	}
	rec, err := persner.Load(os.Args[1]) // or go:embed the file, and give its bytes to persner.Decode
	if err != nil {
		log.Fatal(err)
	}
	out := render.Terminal(os.Stdout, false)
	for line, err := range rec.RecognizeLines(context.Background(), os.Stdin, "") {
		if err == nil {
			err = out.Write(line)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
