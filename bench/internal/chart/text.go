package chart

import (
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// The plotting library aligns text by measuring it in its own font, which few
// readers have. So text is drawn at its anchor with a mark in front, and
// finishText turns the mark into an attribute by which the viewer aligns it.
const (
	centredMark = "\ue000"
	rightMark   = "\ue001"
)

var finishText = strings.NewReplacer(
	">"+centredMark, ` text-anchor="middle">`,
	">"+rightMark, ` text-anchor="end">`,
	"font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif",
)

type anchoredText struct{ text.Handler }

func (h anchoredText) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	switch style.XAlign {
	case text.XCenter:
		s = centredMark + s
	case text.XRight:
		s = rightMark + s
	}
	style.XAlign = text.XLeft
	h.Handler.Draw(c, s, style, at)
}

func setFont(style *text.Style, points float64) {
	style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Points(points)}
	style.Handler = anchoredText{plot.DefaultTextHandler}
}
