package stats

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/openrtb"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestRequests(t *testing.T) {
	totals, batch := NewTotals(), NewBatch()
	var d openrtb.Decoder
	for _, text := range []string{
		`{"id":"a","imp":[{"id":"1","banner":{},"video":{},"bidfloor":0,"x":1},{"id":"2","banner":{"w":"1"},"bidfloor":1.5,"x":2}],"site":{"publisher":{"id":"p"}}}`,
		`{"id":"b","imp":[{"id":"1","banner":{"w":"1"},"bidfloor":2,"bidfloorcur":"EUR"},{"id":"2","native":{}}],"app":{"publisher":{"id":"p"}},"ext":{"k":1}}`,
	} {
		req, err := d.Request([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		batch.AddRequest(req, d.Repairs())
		totals.Drain(batch)
	}
	report := totals.Report(10)
	r := report.Requests
	expect(t, "responses", report.Responses, nil)
	expect(t, "counts", []int64{r.Count, r.Impressions, r.Repaired}, []int64{2, 4, 2})
	expect(t, "channels", r.Channels, []Count{{"app", 1, 50}, {"site", 1, 50}})
	expect(t, "media", r.MediaTypes, []Count{{"banner", 3, 75}, {"native", 1, 25}, {"video", 1, 25}})
	expect(t, "floors", r.Floors, []Prices{{"USD", 2, 0, 0, 0.75, 1.5, 1.5, 1.5}, {"EUR", 1, 2, 2, 2, 2, 2, 2}})
	expect(t, "publishers", r.Publishers.Top, []Count{{"p", 2, 100}})
	expect(t, "unknown keys", r.UnknownKeys.Top, []Count{{"imp[].x", 2, 100}})
	expect(t, "ext keys", r.ExtKeys.Top, []Count{{"ext.k", 1, 100}})
	expect(t, "repairs", r.Repairs.Top, []Count{{"imp[].banner.w: quoted-number", 2, 100}})
	for _, want := range []Count{{"imp[].banner", 2, 100}, {"imp[].bidfloor", 2, 100}, {"site.publisher.id", 1, 50}} {
		if !slices.Contains(r.Fields, want) {
			t.Errorf("fields lack %v: %v", want, r.Fields)
		}
	}
}

func TestResponses(t *testing.T) {
	totals, batch := NewTotals(), NewBatch()
	for _, text := range []string{
		`{"id":"a","cur":"EUR","seatbid":[{"seat":"\u001b[2J","bid":[{"price":1},{"price":3}]}]}`,
		`{"id":"b"}`,
	} {
		resp, err := openrtb.ParseResponse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		batch.AddResponse(resp, nil)
	}
	totals.Drain(batch)
	report := totals.Report(10)
	r := report.Responses
	expect(t, "counts", []int64{r.Count, r.Bids, r.NoBids.Total}, []int64{2, 2, 1})
	expect(t, "prices", r.Prices, []Prices{{"EUR", 2, 1, 1, 2, 3, 3, 3}})
	if text := string(report.Text()); !strings.Contains(text, `2  100.0%  \u001b[2J`) {
		t.Errorf("the seat is not shown as text:\n%s", text)
	}
}

func TestTopIsBoundedAndFindsTheCommonNames(t *testing.T) {
	var counter top
	const n = 20 * topCapacity
	for i := range n {
		counter.add(fmt.Appendf(nil, "rare%d", i))
		if i%100 == 0 {
			counter.add([]byte("steady"))
		}
		if i >= n/2 && i%1000 == 0 {
			counter.add([]byte("late"))
		}
		if len(counter.entries) > topCapacity {
			t.Fatalf("%d entries", len(counter.entries))
		}
	}
	r := counter.ranking(2)
	if r.MaxUndercount == 0 || r.MaxUndercount > 2*r.Total/topCapacity {
		t.Errorf("undercount %d of %d", r.MaxUndercount, r.Total)
	}
	for i, want := range []Count{{Name: "steady", Count: n / 100}, {Name: "late", Count: n / 2000}} {
		if got := r.Top[i]; got.Name != want.Name || got.Count > want.Count || got.Count < want.Count-r.MaxUndercount {
			t.Errorf("got %v, want about %v", got, want)
		}
	}
}

func TestLongNamesAreCut(t *testing.T) {
	expect(t, "name", string(appendName(nil, "x"+strings.Repeat("é", 500))), "x"+strings.Repeat("é", 63)+"...")
}

func TestPrices(t *testing.T) {
	for price, want := range map[float64]float64{0.0001: 0.0001, 0.001: 0.001, 0.07: 0.07, 0.1: 0.1, 1: 1, 1.234: 1.23, 9.999: 10, 1000: 1000, 12345: 12300, -1: 0} {
		expect(t, fmt.Sprint("rounded ", price), priceOf(bucketOf(price)), want)
	}

	p := prices{}
	for cents := 1; cents <= 1000; cents++ {
		p.add([]byte("USD"), float64(cents)/100)
		p.add(fmt.Append(nil, cents), math.Copysign(math.MaxFloat64, float64(cents%3-1)))
	}
	report := p.report()
	expect(t, "currencies", len(report), maxCurrencies+1)
	expect(t, "quantiles", []float64{report[0].Median, report[0].P90, report[0].P99}, []float64{5, 9, 9.9})
	if other := report[1]; other.Currency != Other || math.IsInf(other.Mean, 0) || math.IsNaN(other.Mean) {
		t.Errorf("got %+v", other)
	}
}
