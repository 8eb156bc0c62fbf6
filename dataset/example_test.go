package dataset_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"persner/dataset"
)

func ExampleRead() {
	file := strings.NewReader("word,tag\nسارا,B_PER\nرضایی,E_PER\nآمد,O\n")
	sentences, err := dataset.Read(file, "people.csv", dataset.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sentences[0].Tags)
	fmt.Printf("%+v\n", dataset.Spans(sentences[0].Tags))
	// Output:
	// [B-PER I-PER O]
	// [{Type:PER Start:0 End:2}]
}

func ExampleRead_brokenLines() {
	const corpus = "Tehran\tB-LOC\n\nSara\tB-PER\ncame\n"
	_, err := dataset.Read(strings.NewReader(corpus), "train.txt", dataset.ReadOptions{})
	fmt.Println(err)

	var summary dataset.Summary
	sentences, err := dataset.Read(strings.NewReader(corpus), "train.txt", dataset.ReadOptions{SkipBroken: true, Summary: &summary})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("read %d, %v\n", len(sentences), summary)
	// Output:
	// train.txt: line 4: "came" has no tag; add one in column 2
	// read 1, left out 1 sentence with 1 broken line
}

func ExampleScheme_Convert() {
	fmt.Println(dataset.BIOES.Convert([]string{"B-PER", "I-PER", "O", "B-LOC"}))
	// Output: [B-PER E-PER O S-LOC]
}

func ExampleFolds() {
	sentences, err := dataset.ReadPaths(dataset.ReadOptions{}, "testdata/expected.conll")
	if err != nil {
		log.Fatal(err)
	}
	folds, err := dataset.Folds(sentences, 3, 1)
	if err != nil {
		log.Fatal(err)
	}
	for _, fold := range folds {
		fmt.Println(len(fold.Train), len(fold.Test))
	}
	// Output:
	// 2 2
	// 3 1
	// 3 1
}

func ExampleWriteTasks() {
	guessed := dataset.Sentence{Words: []string{"سارا", "به", "قم", "رفت"}, Tags: []string{"B-PER", "O", "B-LOC", "O"}}
	if err := dataset.WriteTasks(os.Stdout, dataset.JSONL, []dataset.Task{{Sentence: guessed, Start: 1, End: 4}}); err != nil {
		log.Fatal(err)
	}
	// Output: {"tokens":["سارا","به","قم","رفت"],"ner_tags":["_","O","B-LOC","O"]}
}
