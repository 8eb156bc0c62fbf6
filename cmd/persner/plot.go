package main

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"persner/active"
	"persner/internal/atomicfile"
)

func canvasFor(path string) (vg.CanvasWriterTo, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if format != "svg" && format != "png" {
		return nil, fmt.Errorf("the plot %s must end in .svg or .png", path)
	}
	return draw.NewFormattedCanvas(11*vg.Inch, 4.4*vg.Inch, format)
}

// drawCurves sets word F1 against the sentences labelled, and beside that against the words.
func drawCurves(path string, curves []active.Curve) error {
	bySentences, err := panel(curves, "Sentences asked about (%)", func(m active.Mean) float64 { return m.Sentences })
	if err != nil {
		return err
	}
	byWords, err := panel(curves, "Words labelled (%)", func(m active.Mean) float64 { return m.Words })
	if err != nil {
		return err
	}
	canvas, err := canvasFor(path)
	if err != nil {
		return err
	}
	page, pad := draw.New(canvas), 4*vg.Millimeter
	page.SetColor(color.White)
	page.Fill(page.Path())
	tiles := plot.Align([][]*plot.Plot{{bySentences, byWords}}, draw.Tiles{Rows: 1, Cols: 2, PadX: 2 * pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}, page)
	bySentences.Draw(tiles[0][0])
	byWords.Draw(tiles[0][1])
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := canvas.WriteTo(w)
		return err
	})
}

// Okabe and Ito's colours, which the colour-blind can tell apart.
var palette = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}

// roundTicks marks percentages at steps of 1, 2, 5, 10 or 20.
var roundTicks = plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
	step := 20.0
	for _, finer := range []float64{10, 5, 2, 1} {
		if (high-low)/finer <= 10 {
			step = finer
		}
	}
	for at := math.Ceil(low/step) * step; at <= high; at += step {
		ticks = append(ticks, plot.Tick{Value: at, Label: fmt.Sprint(at)})
	}
	return ticks
})

func panel(curves []active.Curve, label string, cost func(active.Mean) float64) (*plot.Plot, error) {
	p, grid := plot.New(), plotter.NewGrid()
	p.X.Label.Text, p.Y.Label.Text, p.X.Min = label, "Word F1", 0
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)
	p.X.Tick.Marker, p.Y.Tick.Marker, p.Legend.Padding = roundTicks, roundTicks, 3
	lowest := math.Inf(1)
	for i, c := range curves {
		if c.Strategy == active.SupervisedName {
			all := c.Rounds[0].WordF1.Mean
			level := plotter.NewFunction(func(float64) float64 { return all })
			level.Dashes, level.Color = plotutil.Dashes(1), color.Gray{Y: 90}
			p.Add(level)
			p.Legend.Add("all labels", level)
			p.Y.Max = max(p.Y.Max, all)
			continue
		}
		points := make(plotter.XYs, len(c.Rounds))
		for round, m := range c.Rounds {
			points[round] = plotter.XY{X: cost(m), Y: m.WordF1.Mean}
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width, marks.Color, marks.Shape = palette[i%len(palette)], 1.5, palette[i%len(palette)], plotutil.Shape(i)
		p.Add(line, marks)
		p.Legend.Add(c.Strategy, line, marks)
		lowest = min(lowest, points[min(1, len(points)-1)].Y)
	}
	// Round 0 is the same for all, and so low that it would squash the rest.
	p.Y.Min, p.Y.Max = max(p.Y.Min, lowest-5), p.Y.Max+1
	return p, nil
}
