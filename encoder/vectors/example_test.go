package vectors_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"persner/encoder/vectors"
	"persner/rawtext"
)

func ExampleRead() {
	file := strings.NewReader("كرج 1 0\nتهران 0.9 0.1\nسیب 0 1\n") // an Arabic kaf
	v, err := vectors.Read(context.Background(), file, vectors.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	vector := make([]float32, v.Dim())
	fmt.Println(v.Lookup(vector, "کرج"), vector)
	fmt.Println(v.Nearest("کرج", 1)[0].Word)
	// Output:
	// true [1 0]
	// تهران
}

func ExampleTrain() {
	text := strings.NewReader("مریم به شیراز رفت. علی به تبریز رفت. مریم سیب خورد. علی نان خورد.")
	sentences := rawtext.ReadSentences(text, "text", rawtext.Options{})
	v, err := vectors.Train(context.Background(), sentences, vectors.Options{Kind: vectors.HPCA, Dim: 8, MinCount: 1, Window: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Nearest("شیراز", 1)[0].Word)
	// Output: تبریز
}
