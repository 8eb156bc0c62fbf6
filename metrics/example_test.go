package metrics_test

import (
	"log"
	"os"

	"persner/metrics"
)

func ExampleEvaluate() {
	gold := [][]string{{"B-PER", "I-PER", "O", "B-LOC"}}
	predicted := [][]string{{"B-PER", "O", "O", "B-LOC"}}
	report, err := metrics.Evaluate(gold, predicted, metrics.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.WriteTable(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Sentences: 1, words: 4, accuracy: 75.00
	//
	// Words             precision  recall      F1  gold  predicted  correct
	// B-LOC                100.00  100.00  100.00     1          1        1
	// B-PER                100.00  100.00  100.00     1          1        1
	// I-PER                  0.00    0.00    0.00     1          0        0
	// LOC                  100.00  100.00  100.00     1          1        1
	// PER                  100.00   50.00   66.67     2          1        1
	// micro average        100.00   66.67   80.00     3          2        2
	// macro average         66.67   66.67   66.67
	// weighted average      66.67   66.67   66.67
	// weighted with O       62.50   75.00   66.67
	//
	// Phrases           precision  recall      F1  gold  predicted  correct
	// LOC                  100.00  100.00  100.00     1          1        1
	// PER                    0.00    0.00    0.00     1          1        0
	// micro average         50.00   50.00   50.00     2          2        1
	// macro average         50.00   50.00   50.00
	// weighted average      50.00   50.00   50.00
}

func ExampleSummarize() {
	var reports []*metrics.Report
	for _, predicted := range [][]string{{"B-PER", "I-PER"}, {"B-PER", "O"}} {
		report, err := metrics.Evaluate([][]string{{"B-PER", "I-PER"}}, [][]string{predicted}, metrics.Options{})
		if err != nil {
			log.Fatal(err)
		}
		reports = append(reports, report)
	}
	summary, err := metrics.Summarize(reports...)
	if err != nil {
		log.Fatal(err)
	}
	if err := summary.WriteTable(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// F1 over 2 runs: mean ± standard deviation
	//
	// Type                        B-             I-           Word         Phrase
	// PER              100.00 ± 0.00  50.00 ± 70.71                 50.00 ± 70.71
	// all types                                      83.33 ± 23.57  50.00 ± 70.71
	// weighted with O                                75.00 ± 35.36
}
