// Package report makes the page that tells a partner what their traffic holds and
// what is wrong with it.
package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/findings"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/htmlpage"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/stats"
	"github.com/rtbench/rtbench/openrtb"
)

// A Report is what was learnt from a log.
type Report struct {
	Title, Subtitle string
	By              string // the path of the groups, if there are any
	Top             int    // the length of the lists, or 0 for no limit
	Traffic         *stats.Totals
	Findings        *findings.Summary
	Examples        *Examples
}

// Page lays the report out.
func (r *Report) Page() *htmlpage.Page {
	traffic := r.Traffic.Report(r.Top)
	p := &htmlpage.Page{
		Title: r.Title, Subtitle: r.Subtitle, Figures: r.figures(traffic),
		Footer: "Checked against OpenRTB 2.6 by rtbench. The examples have no user or device IDs, exact addresses or places, " +
			"query strings, markup, unknown keys, or ext but for privacy signals. They show values after any repair.",
	}
	p.Sections = append(p.Sections, r.faults())
	if traffic.Requests != nil {
		p.Sections = append(p.Sections, r.requests(traffic.Requests))
	}
	if traffic.Responses != nil {
		p.Sections = append(p.Sections, r.responses(traffic.Responses))
	}
	if examples := r.examples(); len(examples.Blocks) > 0 {
		p.Sections = append(p.Sections, examples)
	}
	return p
}

func (r *Report) figures(traffic stats.Report) (figures []htmlpage.Figure) {
	count := func(label string, n int64) {
		figures = append(figures, htmlpage.Figure{Label: label, Value: htmlpage.Count(n)})
	}
	if q := traffic.Requests; q != nil {
		count("Requests", q.Count)
		count("Impressions", q.Impressions)
	}
	if a := traffic.Responses; a != nil {
		count("Responses", a.Count)
		count("Bids", a.Bids)
		figures = append(figures, htmlpage.Figure{Label: "Bid rate", Value: fmt.Sprintf("%.1f%%", *a.OfResponses)})
	}
	invalid := r.Findings.Invalid
	return append(figures, htmlpage.Figure{Label: "Invalid records", Value: share(invalid, r.Findings.Records()), Bad: invalid > 0})
}

// share never rounds some down to none.
func share(part, whole int64) string {
	percentage := 100 * float64(part) / float64(max(whole, 1))
	if part > 0 && percentage < 0.1 {
		return "< 0.1%"
	}
	return fmt.Sprintf("%.1f%%", percentage)
}

func (r *Report) faults() htmlpage.Section {
	f := r.Findings
	s := htmlpage.Section{Title: "What is wrong", Text: fmt.Sprintf(
		"Records with an error: %s of %s. An error breaks the spec, and a receiver may refuse the record. A warning is legal, but likely a mistake. "+
			"A repair is a value of the wrong type that has one clear meaning.", htmlpage.Count(f.Invalid), htmlpage.Count(f.Records()))}
	fields := f.Fields()
	if len(fields) == 0 {
		s.Text = "Nothing was found: there are no errors, warnings or repairs."
	}
	for grade, title := range []string{findings.Error: "Errors", findings.Warning: "Warnings", findings.Repair: "Repairs"} {
		block, more := htmlpage.Block{Title: title + ", by field", Wide: true}, 0
		for _, field := range fields {
			switch {
			case int(field.Grade) != grade:
			case r.Top > 0 && len(block.Bars) == r.Top:
				more++
			default:
				block.Bars = append(block.Bars, htmlpage.Bar{
					Label: label(field.Field), Value: htmlpage.Count(field.Count), Size: float64(field.Count), Bad: field.Grade == findings.Error,
				})
			}
		}
		if more > 0 {
			block.Note = fmt.Sprintf("The commonest %d of %d.", r.Top, r.Top+more)
		}
		s.Blocks = append(s.Blocks, block)
	}
	table := htmlpage.Table{Head: []string{"Value", "Main finding", "Records", "Invalid", "Share"}, Numbers: 3}
	for _, g := range f.Groups() {
		if r.Top > 0 && len(table.Rows) == r.Top {
			break
		}
		worst := ""
		if fields := g.Fields(); len(fields) > 0 {
			worst = label(fields[0].Field)
		}
		table.Rows = append(table.Rows, []string{g.Value, worst, htmlpage.Count(g.Records()), htmlpage.Count(g.Invalid), share(g.Invalid, g.Records())})
	}
	s.Blocks = append(s.Blocks, htmlpage.Block{Title: "By " + r.By, Wide: true, Table: table})
	return s
}

func label(f findings.Field) string { return cmp.Or(f.Path, "the record") + " (" + f.Rule + ")" }

// reasons explains the findings for records that can't be decoded.
var reasons = map[string]string{
	"json-syntax": "The record is malformed or cut short",
	"json-type":   "A value has a type or size that can't be repaired",
	"json-strict": "A value has the wrong type",
	"json-limit":  "The record is too long or too deeply nested",
	"no-document": "The record holds no bid request or response",
}

func (r *Report) examples() htmlpage.Section {
	s := htmlpage.Section{Title: "Examples", Text: "The first record with each of the findings above, redacted."}
	summaries := map[string]string{}
	for _, rule := range openrtb.Rules() {
		summaries[rule.ID] = strings.ReplaceAll(rule.Summary, "`", "")
	}
	var shown [findings.Repair + 1]int
	for _, field := range r.Findings.Fields() {
		e, ok := r.Examples.first[field.Field]
		if shown[field.Grade]++; !ok || r.Top > 0 && shown[field.Grade] > r.Top {
			continue
		}
		text := strings.TrimSuffix(cmp.Or(e.reason, summaries[field.Rule], reasons[field.Rule], field.Rule), ".")
		if e.section != "" {
			text += " (section " + e.section + ")"
		}
		note := fmt.Sprintf("Line %d", e.line)
		if e.id != "" {
			note += ", ID " + e.id
		}
		if e.path != "" {
			note += ", at " + e.path
		}
		if e.about != "" {
			note += ". Shown: " + e.about
		}
		s.Blocks = append(s.Blocks, htmlpage.Block{
			Title: field.Grade.String() + ": " + label(field.Field), Wide: true, Folded: field.Grade != findings.Error,
			Text: strings.ToUpper(text[:1]) + text[1:] + ".", Note: note + ".", Code: e.excerpt,
		})
	}
	return s
}

func (r *Report) requests(q *stats.Requests) htmlpage.Section {
	currency, bands := r.Traffic.FloorBands()
	return htmlpage.Section{Title: "What the requests hold", Blocks: append([]htmlpage.Block{
		chart("Channels", q.Channels), chart("Media types, by impression", q.MediaTypes),
		ranking("Publishers", q.Publishers), ranking("Countries", q.Countries),
		ranking("Devices", q.Devices), ranking("Operating systems", q.Systems),
		ranking("Sizes, by impression", q.Sizes), chart("Floors in "+currency, bands),
		prices("Floors", q.Floors),
	}, shape(q.Shape)...)}
}

func (r *Report) responses(a *stats.Responses) htmlpage.Section {
	currency, bands := r.Traffic.PriceBands()
	return htmlpage.Section{Title: "What the responses hold", Blocks: append([]htmlpage.Block{
		ranking("Seats, by bid", a.Seats), chart("Prices in "+currency, bands),
		ranking("Media types, by bid", a.MediaTypes), ranking("Sizes, by bid", a.Sizes),
		ranking("No-bid reasons", a.NoBids), prices("Prices", a.Prices),
	}, shape(a.Shape)...)}
}

func shape(s stats.Shape) []htmlpage.Block {
	coverage := chart("How many records have each field", s.Fields)
	coverage.Wide, coverage.Folded = true, true
	return []htmlpage.Block{ranking("Keys in ext", s.ExtKeys), ranking("Keys that the spec lacks", s.UnknownKeys), coverage}
}

func chart(title string, counts []stats.Count) htmlpage.Block {
	b := htmlpage.Block{Title: title}
	for _, c := range counts {
		b.Bars = append(b.Bars, htmlpage.Bar{Label: c.Name, Value: fmt.Sprintf("%s (%.1f%%)", htmlpage.Count(c.Count), c.Percent), Size: float64(c.Count)})
	}
	return b
}

func ranking(title string, r stats.Ranking) htmlpage.Block {
	b := chart(title, r.Top)
	if rest := r.Rest(); rest > 0 {
		b.Note = fmt.Sprintf("The commonest. Other names have %s in all.", htmlpage.Count(rest))
	}
	if r.MaxUndercount > 0 {
		b.Note += fmt.Sprintf(" A count may be up to %s too low.", htmlpage.Count(r.MaxUndercount))
	}
	return b
}

func prices(title string, all []stats.Prices) htmlpage.Block {
	table := htmlpage.Table{Head: []string{"Currency", "Count", "Least", "Median", "Mean", "P90", "P99", "Most"}, Numbers: 7}
	for _, p := range all {
		row := []string{p.Currency, htmlpage.Count(p.Count)}
		for _, price := range []float64{p.Min, p.Median, p.Mean, p.P90, p.P99, p.Max} {
			row = append(row, fmt.Sprintf("%.5g", price))
		}
		table.Rows = append(table.Rows, row)
	}
	return htmlpage.Block{Title: title + ", as CPM", Wide: true, Table: table}
}
