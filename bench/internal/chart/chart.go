// Package chart draws a report's tables as SVG.
package chart

import (
	"bytes"
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/rtbench/rtbench/bench/internal/report"
)

// A Chart is one view of a table.
type Chart struct {
	Name string // fit for a file name
	// Shows reports whether a row has the figures for this chart.
	Shows func(report.Row) bool
	about string
	draw  func(p *plot.Plot, rows []report.Row) error
	order func(report.Row) float64 // the row with the least goes on top
}

// All lists the charts.
var All = []*Chart{Time, Allocations, Percentiles, Throughput}

// Title says what c shows of t.
func (c *Chart) Title(t *report.Table) string { return report.Printable(t.Title) + ": " + c.about }

const rowHeight = 17 * vg.Inch / 72

// SVG draws c from the rows of t that it shows.
func (c *Chart) SVG(t *report.Table) ([]byte, error) {
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(r report.Row) bool { return !c.Shows(r) })
	slices.SortStableFunc(rows, func(a, b report.Row) int { return cmp.Compare(c.order(a), c.order(b)) })
	slices.Reverse(rows) // the y axis points up

	p := newPlot(c.Title(t), rows)
	if err := c.draw(p, rows); err != nil {
		return nil, err
	}
	p.Y.Min, p.Y.Max = -0.7, float64(len(rows))-0.3

	const margin = 10 * vg.Inch / 72
	canvas := vgsvg.New(8*vg.Inch, vg.Length(max(len(rows), 4))*rowHeight+1.1*vg.Inch)
	page := draw.New(canvas)
	page.SetColor(color.White) // or a dark page would show through the margin
	page.Fill(page.Path())
	p.Draw(draw.Crop(page, 3*margin, -2*margin, margin, -margin)) // the sides leave room for a wider font

	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	return []byte(finishText.Replace(out.String())), nil
}

func newPlot(title string, rows []report.Row) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = title, vg.Points(8)
	p.Legend.Top, p.Legend.Padding = true, vg.Points(3)
	setFont(&p.Title.TextStyle, 12)
	setFont(&p.X.Label.TextStyle, 10)
	setFont(&p.X.Tick.Label, 9)
	setFont(&p.Y.Tick.Label, 10)
	setFont(&p.Legend.TextStyle, 10)

	var labels []string
	for _, row := range rows {
		label := row.Label()
		if row.Ours {
			label = "rtbench " + label
		}
		labels = append(labels, label)
	}
	p.NominalY(labels...)
	p.Y.Padding = vg.Points(6)

	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = nil, color.Gray{Y: 230}
	p.Add(grid)
	return p
}

// groupedTicks labels the ticks of a linear axis as the tables write numbers.
func groupedTicks(lo, hi float64) []plot.Tick {
	ticks := slices.DeleteFunc(plot.DefaultTicks{}.Ticks(lo, hi), plot.Tick.IsMinor)
	for i := range ticks {
		ticks[i].Label = report.Count(ticks[i].Value)
	}
	return ticks
}
