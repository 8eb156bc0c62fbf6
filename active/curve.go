package active

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"persner/metrics"
)

// A Curve is one strategy's rounds, each the mean over the folds and seeds that got so far.
type Curve struct {
	Strategy string
	Rounds   []Mean
}

// A Mean sums up one round. Sentences, Words and Context are percentages of the pool.
type Mean struct {
	Sentences, Words, Context float64
	WordF1, PhraseF1          metrics.Stat
	Agreement                 float64
}

// Curves averages the points of [Simulate].
func Curves(points []Point) []Curve {
	var names []string
	rounds := map[string][][]Point{}
	for _, p := range points {
		if rounds[p.Strategy] == nil {
			names = append(names, p.Strategy)
		}
		for len(rounds[p.Strategy]) <= p.Round {
			rounds[p.Strategy] = append(rounds[p.Strategy], nil)
		}
		rounds[p.Strategy][p.Round] = append(rounds[p.Strategy][p.Round], p)
	}
	curves := make([]Curve, len(names))
	for i, name := range names {
		curves[i].Strategy = name
		for _, runs := range rounds[name] {
			curves[i].Rounds = append(curves[i].Rounds, meanOf(runs))
		}
	}
	return curves
}

func meanOf(runs []Point) Mean {
	over := func(figure func(Point) float64) metrics.Stat {
		values := make([]float64, len(runs))
		for i, p := range runs {
			values[i] = figure(p)
		}
		return metrics.StatOf(values)
	}
	return Mean{
		Sentences: over(func(p Point) float64 { return 100 * float64(p.Sentences) / float64(p.PoolSentences) }).Mean,
		Words:     over(func(p Point) float64 { return 100 * float64(p.Words) / float64(p.PoolWords) }).Mean,
		Context:   over(func(p Point) float64 { return 100 * float64(p.Context) / float64(p.PoolWords) }).Mean,
		WordF1:    over(func(p Point) float64 { return p.WordF1 }),
		PhraseF1:  over(func(p Point) float64 { return p.PhraseF1 }),
		Agreement: over(func(p Point) float64 { return p.Agreement }).Mean,
	}
}

// WriteTable writes the curves as aligned text. If one is the supervised score,
// a last column gives the share of its word F1 that each round keeps.
func WriteTable(w io.Writer, curves []Curve) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	supervised := slices.IndexFunc(curves, func(c Curve) bool { return c.Strategy == SupervisedName })
	fmt.Fprint(table, "strategy\tround\tsentences\twords\tcontext\tword F1\tphrase F1\tagreement\t")
	if supervised >= 0 {
		fmt.Fprint(table, "kept\t")
	}
	for _, c := range curves {
		for round, m := range c.Rounds {
			fmt.Fprintf(table, "\n%s\t%d\t%.1f%%\t%.1f%%\t%.1f%%\t%v\t%v\t%.1f\t", c.Strategy, round, m.Sentences, m.Words, m.Context, m.WordF1, m.PhraseF1, m.Agreement)
			if supervised >= 0 {
				fmt.Fprintf(table, "%.1f%%\t", 100*m.WordF1.Mean/curves[supervised].Rounds[0].WordF1.Mean)
			}
		}
	}
	fmt.Fprintln(table)
	return table.Flush()
}
