package replay

import (
	"fmt"
	"io"
	"strings"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/htmlpage"
)

// WriteHTML writes the report as one page.
func (r *Report) WriteHTML(w io.Writer) error {
	percentage := func(n int64) string { return fmt.Sprintf("%.2f%%", 100*r.share(n)) }
	page := htmlpage.Page{
		Title:    "Replay report",
		Subtitle: r.headline(),
		Figures: []htmlpage.Figure{
			{Label: "requests a second", Value: htmlpage.Count(int64(r.Rate + 0.5)), Bad: r.Behind != ""},
			{Label: "bid rate", Value: percentage(r.Bid)},
			{Label: "p99 latency", Value: fmt.Sprintf("%.1f ms", r.Latency.P99)},
			{Label: "later than tmax", Value: percentage(r.Late), Bad: r.Late > 0},
			{Label: "failed", Value: percentage(r.Failed), Bad: r.Failed > 0},
			{Label: "invalid", Value: percentage(r.Invalid), Bad: r.Invalid > 0},
		},
	}
	if r.Behind != "" || len(r.Thresholds) > 0 {
		page.Sections = append(page.Sections, r.verdictSection())
	}
	var outcomes []htmlpage.Bar
	for _, o := range r.outcomes() {
		outcomes = append(outcomes, htmlpage.Bar{Label: o.name, Value: htmlpage.Count(o.count) + " (" + percentage(o.count) + ")", Size: float64(o.count), Bad: o.bad})
	}
	page.Sections = append(page.Sections, htmlpage.Section{Title: "Answers", Blocks: []htmlpage.Block{
		{Title: "Requests", Note: "Each got a bid, got none, or failed.", Bars: outcomes},
		{Title: "Latency", Note: "From when each request was due.", Bars: r.Latency.bars()},
		{Title: "Delay in sending", Note: "The part of the latency before a request left.", Bars: r.SendDelay.bars()},
	}})
	if len(r.Failures)+len(r.Findings) > 0 {
		page.Sections = append(page.Sections, r.faultSection())
	}
	return page.Write(w)
}

func (p Percentiles) bars() (bars []htmlpage.Bar) {
	for _, p := range p.list() {
		bars = append(bars, htmlpage.Bar{Label: p.name, Value: fmt.Sprintf("%.2f ms", p.milliseconds), Size: p.milliseconds})
	}
	return bars
}

func (r *Report) verdictSection() htmlpage.Section {
	table := htmlpage.Table{Head: []string{"Threshold", "Result", "Limit", "Found"}, Numbers: 2}
	for _, v := range r.Thresholds {
		table.Rows = append(table.Rows, []string{strings.ReplaceAll(v.Name, "-", " "), v.word(), v.unit.format(v.Limit), v.unit.format(v.Value)})
	}
	return htmlpage.Section{Title: "Verdict", Text: r.shortfall(), Blocks: []htmlpage.Block{{Title: "Thresholds", Table: table}}}
}

func (r *Report) faultSection() htmlpage.Section {
	failures := htmlpage.Table{Head: []string{"Reason", "First", "Requests"}, Numbers: 1}
	for _, f := range r.Failures {
		failures.Rows = append(failures.Rows, []string{f.Reason, f.Example, htmlpage.Count(f.Count)})
	}
	findings := htmlpage.Table{Head: []string{"Severity", "Rule", "First", "Count"}, Numbers: 1}
	for _, f := range r.Findings {
		findings.Rows = append(findings.Rows, []string{f.Severity, f.Rule, f.example(), htmlpage.Count(f.Count)})
	}
	return htmlpage.Section{Title: "What is wrong", Blocks: []htmlpage.Block{
		{Title: "Failures", Wide: true, Table: failures},
		{Title: "Findings", Wide: true, Table: findings},
	}}
}
