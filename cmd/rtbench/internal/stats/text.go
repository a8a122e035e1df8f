package stats

import (
	"bytes"
	"fmt"
	"text/tabwriter"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/termtext"
)

// Text lays the report out for people. Empty tables are left out.
func (r Report) Text() []byte {
	var p page
	if q := r.Requests; q != nil {
		fmt.Fprintf(&p, "Requests: %d (impressions: %d, repaired: %d)\n", q.Count, q.Impressions, q.Repaired)
		p.counts("Channels, by request", q.Channels)
		p.counts("Media types, by impression", q.MediaTypes)
		p.prices("Floors", q.Floors)
		p.ranking("Top publishers", q.Publishers)
		p.ranking("Countries", q.Countries)
		p.ranking("Devices", q.Devices)
		p.ranking("Operating systems", q.Systems)
		p.ranking("Sizes, by impression", q.Sizes)
		p.shape("request", q.Shape)
		p.WriteByte('\n')
	}
	if a := r.Responses; a != nil {
		fmt.Fprintf(&p, "Responses: %d (bids: %d, no-bids: %d, repaired: %d)\n", a.Count, a.Bids, a.NoBids.Total, a.Repaired)
		fmt.Fprintf(&p, "Bid rate: %s of the responses", percentText(a.OfResponses))
		if a.OfRequests != nil {
			fmt.Fprintf(&p, ", and %s of the requests", percentText(a.OfRequests))
		}
		p.WriteByte('\n')
		p.ranking("No-bid reasons", a.NoBids)
		p.ranking("Media types, by bid", a.MediaTypes)
		p.prices("Prices", a.Prices)
		p.ranking("Top seats, by bid", a.Seats)
		p.ranking("Sizes, by bid", a.Sizes)
		p.shape("response", a.Shape)
		p.WriteByte('\n')
	}
	if p.Len() == 0 {
		p.WriteString("Requests: 0\nResponses: 0\n")
	}
	if r.By != nil {
		p.grouping(r.By, r.Responses != nil)
	}
	fmt.Fprintf(&p, "Bad records: %d\n", r.BadRecords)
	return p.Bytes()
}

type page struct{ bytes.Buffer }

func percentText(percentage *float64) string {
	if percentage == nil {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", *percentage)
}

func (p *page) grouping(by *Grouping, responses bool) {
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(p, "By %s\n", termtext.Line(by.Path))
	fmt.Fprint(table, "requests\timpressions\t")
	if responses {
		fmt.Fprint(table, "responses\tbids\tbid rate\tof requests\t")
	}
	fmt.Fprint(table, "  value\n")
	for _, g := range by.Groups {
		fmt.Fprintf(table, "%d\t%d\t", g.Requests, g.Impressions)
		if responses {
			fmt.Fprintf(table, "%d\t%d\t%s\t%s\t", g.Responses, g.Bids, percentText(g.OfResponses), percentText(g.OfRequests))
		}
		fmt.Fprintf(table, "  %s\n", termtext.Line(g.Value))
	}
	_ = table.Flush() // into memory
	if by.Values > len(by.Groups) {
		fmt.Fprintf(p, "  and %d more values\n", by.Values-len(by.Groups))
	}
	p.WriteByte('\n')
}

// Text lays the comparison out for people.
func (c Comparison) Text() []byte {
	var p page
	for _, side := range []struct {
		name string
		Size
	}{{"Before", c.Before}, {"After", c.After}} {
		fmt.Fprintf(&p, "%s: %s, %s, %s\n", side.name,
			termtext.Plural(side.Requests, "request"), termtext.Plural(side.Responses, "response"), termtext.Plural(side.BadRecords, "bad record"))
	}
	p.changes("Shares, by the change in percentage points", "%.1f%%\t%.1f%%\t%+.1f\t", c.Shares)
	p.changes("Amounts, by the relative change", "%.4g\t%.4g\t%+.1f%%\t", c.Amounts)
	if len(c.Shares)+len(c.Amounts) == 0 {
		p.WriteString("\nNo share or amount changed.\n")
	}
	return p.Bytes()
}

func (p *page) changes(title, numbers string, changes []Change) {
	if len(changes) == 0 {
		return
	}
	table := p.table(title)
	fmt.Fprint(table, "before\tafter\tchange\t  of\n")
	for _, c := range changes {
		fmt.Fprintf(table, numbers, c.Before, c.After, c.Change)
		fmt.Fprintf(table, "  %s: %s\n", termtext.Line(c.List), termtext.Line(c.Name))
	}
	_ = table.Flush() // into memory
}

func (p *page) shape(document string, s Shape) {
	p.ranking("Repairs", s.Repairs)
	p.ranking("Unknown keys", s.UnknownKeys)
	p.ranking("Keys in ext", s.ExtKeys)
	p.counts("Field coverage, by "+document, s.Fields)
}

func (p *page) ranking(title string, r Ranking) {
	p.counts(title, r.Top)
	rest := r.Rest()
	if len(r.Top) == 0 && rest > 0 {
		fmt.Fprintf(p, "\n%s\n", title)
	}
	if rest > 0 {
		fmt.Fprintf(p, "  and %d more under other names\n", rest)
	}
	if r.MaxUndercount > 0 {
		fmt.Fprintf(p, "  (too many names to count exactly: each count may be up to %d too low)\n", r.MaxUndercount)
	}
}

func (p *page) counts(title string, counts []Count) {
	if len(counts) == 0 {
		return
	}
	table := p.table(title)
	for _, c := range counts {
		fmt.Fprintf(table, "%d\t%.1f%%\t  %s\n", c.Count, c.Percent, termtext.Line(c.Name))
	}
	_ = table.Flush() // into memory
}

func (p *page) prices(title string, all []Prices) {
	if len(all) == 0 {
		return
	}
	table := p.table(title)
	fmt.Fprint(table, "count\tmin\tmedian\tmean\tp90\tp99\tmax\t  currency\n")
	for _, d := range all {
		fmt.Fprintf(table, "%d\t%.7g\t%.7g\t%.5g\t%.7g\t%.7g\t%.7g\t  %s\n",
			d.Count, d.Min, d.Median, d.Mean, d.P90, d.P99, d.Max, termtext.Line(d.Currency))
	}
	_ = table.Flush() // into memory
}

// table aligns numbers. Names go last, where their width doesn't matter.
func (p *page) table(title string) *tabwriter.Writer {
	fmt.Fprintf(p, "\n%s\n", title)
	return tabwriter.NewWriter(p, 0, 0, 2, ' ', tabwriter.AlignRight)
}
