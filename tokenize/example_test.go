package tokenize_test

import (
	"fmt"
	"log"
	"os"

	"persner/tokenize"
)

func ExampleWords() {
	words, err := tokenize.Words("به تهران رفت.")
	if err != nil {
		log.Fatal(err)
	}
	for word := range words {
		fmt.Println(word.Start, word.End, word.Last, word.Text)
	}
	// Output:
	// 0 4 false به
	// 5 15 false تهران
	// 16 22 false رفت
	// 22 23 true .
}

func ExampleSplit() {
	sentences, err := tokenize.Split("در سال ۴۲۸ ه.ق. درگذشت. او پزشک بود.")
	if err != nil {
		log.Fatal(err)
	}
	for _, words := range sentences {
		fmt.Println(len(words), "words, from byte", words[0].Start)
	}
	// Output:
	// 6 words, from byte 0
	// 4 words, from byte 40
}

func ExampleForm_Apply() {
	for _, word := range []string{"كِتابي", "تهـــران", "1402"} {
		fmt.Println(tokenize.Persian.Apply(word))
	}
	// Output:
	// کتابی
	// تهران
	// ۱۴۰۲
}

func ExampleSubwords() {
	subwords, err := tokenize.LoadSubwords(os.DirFS("testdata/subwords/wordpiece-uncased"))
	if err != nil {
		log.Fatal(err)
	}
	ids := []int32{subwords.Start()}
	for _, word := range []string{"Tehran", "unaffable"} {
		ids = subwords.AppendPieces(ids, word)
	}
	for _, id := range append(ids, subwords.End()) {
		fmt.Print(subwords.Piece(id), " ")
	}
	// Output: [CLS] tehran una ##ffa ##ble [SEP]
}
