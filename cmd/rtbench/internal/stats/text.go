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
		p.shape("request", q.Shape)
		p.WriteByte('\n')
	}
	if a := r.Responses; a != nil {
		fmt.Fprintf(&p, "Responses: %d (bids: %d, no-bids: %d, repaired: %d)\n", a.Count, a.Bids, a.NoBids.Total, a.Repaired)
		p.ranking("No-bid reasons", a.NoBids)
		p.ranking("Media types, by bid", a.MediaTypes)
		p.prices("Prices", a.Prices)
		p.ranking("Top seats, by bid", a.Seats)
		p.shape("response", a.Shape)
		p.WriteByte('\n')
	}
	if p.Len() == 0 {
		p.WriteString("Requests: 0\nResponses: 0\n")
	}
	fmt.Fprintf(&p, "Bad records: %d\n", r.BadRecords)
	return p.Bytes()
}

type page struct{ bytes.Buffer }

func (p *page) shape(document string, s Shape) {
	p.ranking("Repairs", s.Repairs)
	p.ranking("Unknown keys", s.UnknownKeys)
	p.ranking("Keys in ext", s.ExtKeys)
	p.counts("Field coverage, by "+document, s.Fields)
}

func (p *page) ranking(title string, r Ranking) {
	p.counts(title, r.Top)
	rest := r.Total
	for _, c := range r.Top {
		rest -= c.Count
	}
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
