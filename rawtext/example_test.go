package rawtext_test

import (
	"fmt"
	"log"

	"persner/rawtext"
)

func ExampleSentences() {
	for words, err := range rawtext.Sentences(rawtext.Options{}, "testdata/dump.xml.bz2") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(words), words[0])
	}
	// Output:
	// 5 شیراز
	// 3 باغ
	// 3 حافظ
	// 4 تبریز
}

func ExampleStripMarkup() {
	fmt.Println(rawtext.StripMarkup("'''Shiraz'''{{audio|a.ogg}} is in [[Fars province|Fars]].<ref>A census</ref>"))
	// Output: Shiraz is in Fars.
}
