package chart

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/report"
)

func timed(r report.Row) bool { return r.Timing != nil }

// Time shows the time of one operation.
var Time = &Chart{
	Name:  "time",
	about: "time per operation (shorter is better)",
	Shows: timed,
	order: func(r report.Row) float64 { return r.NsPerOp },
	draw:  bars("nanoseconds", report.Whole, func(r report.Row) float64 { return r.NsPerOp }),
}

// Allocations shows how often one operation allocates, on the types that
// need the fewest.
var Allocations = &Chart{
	Name:  "allocs",
	about: "allocations per operation (shorter is better)",
	Shows: timed,
	order: func(r report.Row) float64 { return r.FewestAllocs },
	draw:  bars("allocations", report.Count, func(r report.Row) float64 { return r.FewestAllocs }),
}

// Throughput shows what the greatest number of goroutines achieves.
var Throughput = &Chart{
	Name:  "throughput",
	about: "throughput in parallel (longer is better)",
	Shows: func(r report.Row) bool { return r.Scaling != nil },
	order: func(r report.Row) float64 { return widest(r).PerSecond },
	draw: func(p *plot.Plot, rows []report.Row) error {
		axis := fmt.Sprintf("documents a second on %d goroutines", widest(rows[0]).Goroutines)
		return bars(axis, report.Whole, func(r report.Row) float64 { return widest(r).PerSecond })(p, rows)
	},
}

func widest(r report.Row) report.Scaling { return r.Scaling[len(r.Scaling)-1] }

var (
	orange    = color.RGBA{0xd9, 0x5f, 0x02, 0xff}
	darkBlue  = color.RGBA{0x2b, 0x5c, 0x8a, 0xff}
	lightBlue = color.RGBA{0x8f, 0xb4, 0xd4, 0xff}
	grey      = color.Gray{Y: 190}
)

// kindOf returns a row's legend entry and colour.
func kindOf(r report.Row) (string, color.Color) {
	switch {
	case r.Scope == report.SubsetOnly || r.Status != report.OK:
		return "not comparable", grey
	case r.Ours:
		return "rtbench", orange
	case r.Memory == string(contender.ZeroCopy):
		return "zero-copy peer", darkBlue
	case r.Memory == string(contender.Copying):
		return "copying peer", lightBlue
	}
	return "peer", darkBlue
}

func bars(axis string, format func(float64) string, value func(report.Row) float64) func(*plot.Plot, []report.Row) error {
	return func(p *plot.Plot, rows []report.Row) error {
		var ends plotter.XYLabels
		inLegend := map[string]bool{}
		for i := len(rows) - 1; i >= 0; i-- { // from the top, for the legend's order
			bar, err := plotter.NewBarChart(plotter.Values{value(rows[i])}, rowHeight*0.72)
			if err != nil {
				return err
			}
			var kind string
			kind, bar.Color = kindOf(rows[i])
			bar.Horizontal, bar.XMin = true, float64(i)
			bar.LineStyle.Width = 0
			p.Add(bar)
			if !inLegend[kind] {
				inLegend[kind] = true
				p.Legend.Add(kind, bar)
			}
			ends.XYs = append(ends.XYs, plotter.XY{X: value(rows[i]), Y: float64(i)})
			ends.Labels = append(ends.Labels, format(value(rows[i])))
		}
		labels, err := plotter.NewLabels(ends)
		if err != nil {
			return err
		}
		for i := range labels.TextStyle {
			setFont(&labels.TextStyle[i], 9)
			labels.TextStyle[i].YAlign = draw.YCenter
		}
		labels.Offset.X = vg.Points(4)
		p.Add(labels)
		p.X.Label.Text, p.X.Tick.Marker = axis, plot.TickerFunc(groupedTicks)
		p.X.Min, p.X.Max = 0, max(p.X.Max*1.02, 1)
		return nil
	}
}
