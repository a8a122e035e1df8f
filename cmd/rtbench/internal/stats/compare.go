package stats

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Comparison ranks what differs between two logs. It goes by shares, so the
// logs need not be of one size.
type Comparison struct {
	Before  Size     `json:"before"`
	After   Size     `json:"after"`
	Shares  []Change `json:"shares"`  // percentages; the change is in points
	Amounts []Change `json:"amounts"` // such as prices; the change is a percentage
}

// Size says how large a log is.
type Size struct {
	Requests   int64 `json:"requests"`
	Responses  int64 `json:"responses"`
	BadRecords int64 `json:"bad_records"`
}

// A Change is one figure of both logs.
type Change struct {
	List   string  `json:"list"`
	Name   string  `json:"name"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Change float64 `json:"change"`
}

// Size returns the size of the log.
func (r Report) Size() Size {
	s := Size{BadRecords: r.BadRecords}
	if r.Requests != nil {
		s.Requests = r.Requests.Count
	}
	if r.Responses != nil {
		s.Responses = r.Responses.Count
	}
	return s
}

// Compare returns the n largest changes of each kind, or all if n is 0. The reports
// must list all their names. A kind of document that one log lacks is left out.
func Compare(before, after Report, n int) Comparison {
	c := Comparison{Before: before.Size(), After: after.Size(), Shares: []Change{}, Amounts: []Change{}}
	requests, responses := before.Requests != nil && after.Requests != nil, before.Responses != nil && after.Responses != nil
	old, now := figuresOf(before, requests, responses), figuresOf(after, requests, responses)
	for f := range old.shares {
		now.shares[f] += 0 // a name that is gone has a share of none
	}
	for f, share := range now.shares {
		if parent := f.parent(); parent != f && old.shares[parent] == old.shares[f] && now.shares[parent] == share {
			continue // it came or went with the object that holds it
		}
		if change := rounded(share - old.shares[f]); change != 0 {
			c.Shares = append(c.Shares, Change{f.list, f.name, rounded(old.shares[f]), rounded(share), change})
		}
	}
	for f, amount := range now.amounts {
		if change := rounded(100 * (amount/old.amounts[f] - 1)); change != 0 && !math.IsNaN(change) && !math.IsInf(change, 0) {
			c.Amounts = append(c.Amounts, Change{f.list, f.name, old.amounts[f], amount, change})
		}
	}
	c.Shares, c.Amounts = largest(c.Shares, n), largest(c.Amounts, n)
	return c
}

// largest puts fields after the other lists on a tie, since those say more.
func largest(changes []Change, n int) []Change {
	isField := func(c Change) int {
		if c.List == requestFields || c.List == responseFields {
			return 1
		}
		return 0
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Change), math.Abs(a.Change)), isField(a)-isField(b), cmp.Compare(a.List, b.List), cmp.Compare(a.Name, b.Name))
	})
	return firstOf(changes, n)
}

func rounded(x float64) float64 { return math.Round(x*100) / 100 }

const requestFields, responseFields = "request field", "response field"

type figure struct{ list, name string }

// parent returns the field that holds a field, and any other figure as it is.
func (f figure) parent() figure {
	if dot := strings.LastIndexByte(f.name, '.'); dot >= 0 && (f.list == requestFields || f.list == responseFields) {
		f.name = strings.TrimSuffix(f.name[:dot], "[]")
	}
	return f
}

type figures struct{ shares, amounts map[figure]float64 }

func figuresOf(r Report, requests, responses bool) figures {
	f, size := figures{map[figure]float64{}, map[figure]float64{}}, r.Size()
	f.share("records", "bad", size.BadRecords, size.Requests+size.Responses+size.BadRecords)
	if q := r.Requests; requests {
		f.list("channel", q.Channels, q.Count)
		f.list("media type", q.MediaTypes, q.Impressions)
		f.list("publisher", q.Publishers.Top, q.Count)
		f.list("country", q.Countries.Top, q.Count)
		f.list("device", q.Devices.Top, q.Count)
		f.list("operating system", q.Systems.Top, q.Count)
		f.list("size", q.Sizes.Top, q.Impressions)
		f.prices("floor", q.Floors, q.Impressions)
		f.shape("request", requestFields, q.Shape, q.Count)
		f.amounts[figure{"requests", "impressions in each"}] = float64(q.Impressions) / float64(q.Count)
	}
	if a := r.Responses; responses {
		f.share("bid rate", "of the responses", a.Count-a.NoBids.Total, a.Count)
		if requests {
			f.share("bid rate", "of the requests", a.Count-a.NoBids.Total, size.Requests)
		}
		f.list("no-bid reason", a.NoBids.Top, a.Count)
		f.list("bid media type", a.MediaTypes.Top, a.Bids)
		f.list("seat", a.Seats.Top, a.Bids)
		f.list("bid size", a.Sizes.Top, a.Bids)
		f.prices("price", a.Prices, a.Bids)
		f.shape("response", responseFields, a.Shape, a.Count)
	}
	if r.By != nil {
		for _, g := range r.By.Groups {
			f.share(r.By.Path, g.Value, g.Requests+g.Responses, size.Requests+size.Responses)
		}
	}
	return f
}

func (f figures) share(list, name string, part, whole int64) {
	if whole > 0 {
		f.shares[figure{list, name}] = 100 * float64(part) / float64(whole)
	}
}

func (f figures) list(list string, counts []Count, whole int64) {
	for _, c := range counts {
		f.share(list, c.Name, c.Count, whole)
	}
}

func (f figures) prices(of string, all []Prices, whole int64) {
	for _, p := range all {
		f.share(of+" currency", p.Currency, p.Count, whole)
		f.amounts[figure{"median " + of, p.Currency}] = p.Median
		f.amounts[figure{"mean " + of, p.Currency}] = p.Mean
		f.amounts[figure{"P90 " + of, p.Currency}] = p.P90
	}
}

func (f figures) shape(document, fields string, s Shape, documents int64) {
	f.list(document+" repair", s.Repairs.Top, documents)
	f.list(document+" unknown key", s.UnknownKeys.Top, documents)
	f.list(document+" key in ext", s.ExtKeys.Top, documents)
	f.list(fields, s.Fields, documents)
}
