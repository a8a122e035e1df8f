package stats

import "math"

// A Report is a summary in the form in which it is shown.
type Report struct {
	BadRecords int64      `json:"bad_records"`
	Requests   *Requests  `json:"requests,omitempty"`
	Responses  *Responses `json:"responses,omitempty"`
	By         *Grouping  `json:"by,omitempty"`
}

// Requests summarises the bid requests.
type Requests struct {
	Count       int64    `json:"count"`
	Impressions int64    `json:"impressions"`
	Channels    []Count  `json:"channels"`    // of the requests
	MediaTypes  []Count  `json:"media_types"` // of the impressions
	Floors      []Prices `json:"floors"`
	Publishers  Ranking  `json:"publishers"`
	Countries   Ranking  `json:"countries"`
	Devices     Ranking  `json:"devices"`
	Systems     Ranking  `json:"operating_systems"`
	Sizes       Ranking  `json:"sizes"` // with shares of the impressions
	Shape
}

// Responses summarises the bid responses.
type Responses struct {
	Count int64 `json:"count"`
	Bids  int64 `json:"bids"`
	BidRate
	NoBids     Ranking  `json:"no_bids"`
	MediaTypes Ranking  `json:"media_types"`
	Prices     []Prices `json:"prices"`
	Seats      Ranking  `json:"seats"`
	Sizes      Ranking  `json:"sizes"` // with shares of the bids
	Shape
}

// BidRate is the number of responses with a bid, as a percentage of all responses
// and, if there are any, of the requests. Logs often leave no-bids out.
type BidRate struct {
	OfResponses *float64 `json:"bid_rate,omitempty"`
	OfRequests  *float64 `json:"bid_rate_of_requests,omitempty"`
}

func bidRate(withBids, responses, requests int64) (r BidRate) {
	if responses > 0 {
		r.OfResponses = new(percent(withBids, responses))
	}
	if requests > 0 {
		r.OfRequests = new(percent(withBids, requests))
	}
	return r
}

// Shape says how documents are written.
type Shape struct {
	Repaired    int64   `json:"repaired"` // documents
	Repairs     Ranking `json:"repairs"`
	UnknownKeys Ranking `json:"unknown_keys"`
	ExtKeys     Ranking `json:"ext_keys"`
	Fields      []Count `json:"fields"` // documents that have each, in the model's order
}

// A Ranking lists the commonest of some names, with their shares of Total.
type Ranking struct {
	Top   []Count `json:"top"`
	Total int64   `json:"total"`
	// MaxUndercount is 0 if the counts are exact.
	MaxUndercount int64 `json:"max_undercount"`
}

// Rest returns the count of the names that are not listed.
func (r Ranking) Rest() int64 {
	rest := r.Total
	for _, c := range r.Top {
		rest -= c.Count
	}
	return rest
}

// A Count says how often a name occurred.
type Count struct {
	Name    string  `json:"name"`
	Count   int64   `json:"count"`
	Percent float64 `json:"percent"`
}

// Prices is the distribution of a price in one currency. The quantiles have
// three significant digits.
type Prices struct {
	Currency string  `json:"currency"`
	Count    int64   `json:"count"`
	Min      float64 `json:"min"`
	Median   float64 `json:"median"`
	Mean     float64 `json:"mean"`
	P90      float64 `json:"p90"`
	P99      float64 `json:"p99"`
	Max      float64 `json:"max"`
}

// Report returns the summary, with n names in each ranking, or all if n is 0.
func (t *Totals) Report(n int) Report {
	var r Report
	if q := &t.requests; q.documents > 0 {
		r.Requests = &Requests{
			Count:       q.documents,
			Impressions: q.items,
			Channels:    q.tops[channels].rankingOf(0, q.documents).Top,
			MediaTypes:  q.tops[media].rankingOf(0, q.items).Top,
			Floors:      q.prices.report(),
			Publishers:  q.tops[parties].ranking(n),
			Countries:   q.tops[countries].ranking(n),
			Devices:     q.tops[devices].ranking(n),
			Systems:     q.tops[systems].ranking(n),
			Sizes:       q.tops[sizes].rankingOf(n, q.items),
			Shape:       q.shape(requestSchema(), n),
		}
	}
	if a := &t.responses; a.documents > 0 {
		r.Responses = &Responses{
			Count:      a.documents,
			Bids:       a.items,
			BidRate:    bidRate(a.documents-a.tops[noBidReasons].total, a.documents, t.requests.documents),
			NoBids:     a.tops[noBidReasons].ranking(n),
			MediaTypes: a.tops[media].ranking(n),
			Prices:     a.prices.report(),
			Seats:      a.tops[parties].ranking(n),
			Sizes:      a.tops[sizes].rankingOf(n, a.items),
			Shape:      a.shape(responseSchema(), n),
		}
	}
	return r
}

func (t *totals) shape(s *schema, n int) Shape {
	fields := []Count{}
	for i, count := range t.fields {
		if count > 0 {
			fields = append(fields, Count{Name: s.paths[i], Count: count, Percent: percent(count, t.documents)})
		}
	}
	return Shape{
		Repaired:    t.repaired,
		Repairs:     t.tops[repairs].ranking(n),
		UnknownKeys: t.tops[unknownKeys].ranking(n),
		ExtKeys:     t.tops[extKeys].ranking(n),
		Fields:      fields,
	}
}

// FloorBands counts the floors in their commonest currency by size.
func (t *Totals) FloorBands() (currency string, bands []Count) { return t.requests.prices.bands() }

// PriceBands is FloorBands for the prices of bids.
func (t *Totals) PriceBands() (currency string, bands []Count) { return t.responses.prices.bands() }

// rankingOf lists names of which one thing can have several, or none.
func (t *top) rankingOf(n int, whole int64) Ranking {
	r := t.ranking(n)
	for i := range r.Top {
		r.Top[i].Percent = percent(r.Top[i].Count, whole)
	}
	return r
}

func percent(part, whole int64) float64 { return math.Round(float64(part)/float64(whole)*1e4) / 100 }
