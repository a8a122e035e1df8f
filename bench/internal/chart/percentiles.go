package chart

import (
	"image/color"
	"math"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rtbench/rtbench/bench/internal/report"
)

// Percentiles shows latency on a logarithmic axis, for the contenders that kept up.
var Percentiles = &Chart{
	Name:  "percentiles",
	about: "latency of the contenders that kept up (left is better)",
	Shows: func(r report.Row) bool { return r.Latency != nil && !r.Latency.Overloaded },
	order: func(r report.Row) float64 { return r.Latency.P99 },
	draw:  drawPercentiles,
}

func drawPercentiles(p *plot.Plot, rows []report.Row) error {
	series := []struct {
		name   string
		shape  draw.GlyphDrawer
		color  color.Color
		points plotter.XYs
	}{
		{name: "P50", shape: draw.CircleGlyph{}, color: lightBlue},
		{name: "P99", shape: draw.BoxGlyph{}, color: darkBlue},
		{name: "P99.9", shape: draw.PyramidGlyph{}, color: orange},
	}
	for y, row := range rows {
		var points plotter.XYs
		for i, ns := range []float64{row.Latency.P50, row.Latency.P99, row.Latency.P999} {
			points = append(points, plotter.XY{X: max(ns, 1), Y: float64(y)})
			series[i].points = append(series[i].points, points[i])
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color = grey
		p.Add(line)
	}
	for _, s := range series {
		marks, err := plotter.NewScatter(s.points)
		if err != nil {
			return err
		}
		marks.GlyphStyle = draw.GlyphStyle{Color: s.color, Radius: vg.Points(4), Shape: s.shape}
		p.Add(marks)
		p.Legend.Add(s.name, marks)
	}
	p.X.Label.Text, p.X.Scale, p.X.Tick.Marker = "from arrival to decoded (logarithmic)", plot.LogScale{}, plot.TickerFunc(decadeTicks)
	const legendRoom = 5
	p.X.Min, p.X.Max = math.Pow(10, math.Floor(math.Log10(p.X.Min))), p.X.Max*legendRoom
	return nil
}

func decadeTicks(lo, hi float64) []plot.Tick {
	var ticks []plot.Tick
	for ns := lo; ns <= hi; ns *= 10 {
		ticks = append(ticks, plot.Tick{Value: ns, Label: time.Duration(ns).String()})
	}
	return ticks
}
