// Package stats summarises what a log of bid requests and responses holds, in
// memory that does not depend on its length or variety.
package stats

import (
	"cmp"
	"reflect"
	"strings"
	"sync"

	"github.com/rtbench/rtbench/openrtb"
)

var (
	requestSchema  = sync.OnceValue(newSchema[openrtb.BidRequest])
	responseSchema = sync.OnceValue(newSchema[openrtb.BidResponse])
)

// list says what a name is counted under.
type list uint8

const (
	media list = iota
	channels
	parties // publishers or seats
	noBidReasons
	extKeys
	unknownKeys
	repairs
	rankedLists

	priceList = rankedLists // the name is a currency
)

// Totals is the summary so far.
type Totals struct{ requests, responses totals }

type totals struct {
	counts
	tops   [rankedLists]top
	prices prices
}

// counts is the part of a summary that has a fixed size.
type counts struct {
	documents, items, repaired int64 // an item is an impression or a bid
	fields                     []int64
}

// NewTotals returns an empty summary.
func NewTotals() *Totals {
	empty := func(s *schema) totals {
		return totals{counts: counts{fields: make([]int64, len(s.paths))}, prices: prices{}}
	}
	return &Totals{empty(requestSchema()), empty(responseSchema())}
}

// A Batch gathers documents on one goroutine, for [Totals.Drain].
type Batch struct{ requests, responses tally }

// A tally keeps names in the order that they came, rather than counted, so that
// the totals do not depend on where batches begin.
type tally struct {
	counts
	serial     int64   // of the current document
	lastSeenIn []int64 // for each path, a serial
	names      []byte
	notes      []note
}

type note struct {
	in    list
	end   uint32 // of its name, in tally.names
	price float64
}

// NewBatch returns an empty Batch.
func NewBatch() *Batch {
	empty := func(s *schema) tally {
		return tally{counts: counts{fields: make([]int64, len(s.paths))}, lastSeenIn: make([]int64, len(s.paths))}
	}
	return &Batch{empty(requestSchema()), empty(responseSchema())}
}

// Drain adds b to the totals and empties it.
func (t *Totals) Drain(b *Batch) {
	t.requests.drain(&b.requests)
	t.responses.drain(&b.responses)
}

func (t *totals) drain(b *tally) {
	t.documents += b.documents
	t.items += b.items
	t.repaired += b.repaired
	for i, n := range b.fields {
		t.fields[i] += n
	}
	var start uint32
	for _, n := range b.notes {
		if name := b.names[start:n.end]; n.in == priceList {
			t.prices.add(name, n.price)
		} else {
			t.tops[n.in].add(name)
		}
		start = n.end
	}
	clear(b.fields)
	b.counts, b.names, b.notes = counts{fields: b.fields}, b.names[:0], b.notes[:0]
}

// AddRequest counts a request, and keeps nothing of it.
func (b *Batch) AddRequest(req *openrtb.BidRequest, mended []openrtb.Repair) {
	t := &b.requests
	t.addDocument(requestSchema(), req, mended)
	t.items += int64(len(req.Imp))
	for i := range req.Imp {
		imp := &req.Imp[i]
		t.countIf(imp.Banner != nil, media, "banner")
		t.countIf(imp.Video != nil, media, "video")
		t.countIf(imp.Audio != nil, media, "audio")
		t.countIf(imp.Native != nil, media, "native")
		t.addPrice(imp.GetBidFloorCur(), imp.BidFloor)
	}
	t.countIf(req.Site != nil, channels, "site")
	t.countIf(req.App != nil, channels, "app")
	t.countIf(req.DOOH != nil, channels, "dooh")

	p := cmp.Or(req.GetSite().GetPublisher(), req.GetApp().GetPublisher(), req.GetDOOH().GetPublisher())
	t.count(parties, cmp.Or(p.GetID(), p.GetDomain(), p.GetName(), none))
}

// none stands in for a name that a document lacks.
const none = "(none)"

// AddResponse counts a response, and keeps nothing of it.
func (b *Batch) AddResponse(resp *openrtb.BidResponse, mended []openrtb.Repair) {
	t := &b.responses
	t.addDocument(responseSchema(), resp, mended)
	before := t.items
	for i := range resp.SeatBid {
		seat := &resp.SeatBid[i]
		t.items += int64(len(seat.Bid))
		for j := range seat.Bid {
			bid := &seat.Bid[j]
			t.count(parties, cmp.Or(seat.GetSeat(), none))
			t.count(media, nameOf(bid.MType))
			t.addPrice(resp.GetCur(), bid.Price)
		}
	}
	if t.items == before {
		t.count(noBidReasons, nameOf(resp.NBR))
	}
}

func nameOf[T interface{ String() string }](listed *T) string {
	if listed == nil {
		return none
	}
	return (*listed).String()
}

func (t *tally) addDocument(s *schema, document any, mended []openrtb.Repair) {
	t.documents++
	t.serial++
	t.walk(s.root, reflect.ValueOf(document).Elem())
	if len(mended) > 0 {
		t.repaired++
	}
	for _, r := range mended {
		t.count(repairs, withoutIndexes(r.Path)+": "+r.Kind.String())
	}
}

// withoutIndexes turns imp[1].banner.w into imp[].banner.w.
func withoutIndexes(path string) string {
	parts := strings.Split(path, "[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], "0123456789")
	}
	return strings.Join(parts, "[")
}

func (t *tally) addPrice(currency string, price *float64) {
	if price != nil {
		t.names = appendName(t.names, cmp.Or(currency, none))
		t.note(priceList, *price)
	}
}

func (t *tally) countIf(holds bool, in list, name string) {
	if holds {
		t.count(in, name)
	}
}

func (t *tally) count(in list, name string) {
	t.names = appendName(t.names, name)
	t.note(in, 0)
}

// note files the name that was last appended to t.names.
func (t *tally) note(in list, price float64) {
	t.notes = append(t.notes, note{in, uint32(len(t.names)), price})
}
