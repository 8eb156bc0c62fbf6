package sparse_test

import (
	"fmt"

	"persner/encoder/sparse"
)

func ExampleExtract() {
	features, matrix, _ := sparse.Extract([][]string{{"سارا", "آمد"}, {"سارا", "رفت"}}, nil)
	fmt.Println(matrix.Rows(), "words;", len(matrix.Row(0)), "of", features.Len(), "features are the first one's")
	// Output: 4 words; 26 of 62 features are the first one's
}
