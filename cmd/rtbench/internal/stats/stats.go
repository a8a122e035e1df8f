// Package stats summarises what a log of bid requests and responses holds, in
// memory that does not depend on its length or variety.
package stats

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/jsonpath"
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
	countries
	devices
	systems
	sizes
	noBidReasons
	extKeys
	unknownKeys
	repairs
	rankedLists

	priceList = rankedLists // the name is a currency
)

// Totals is the summary so far.
type Totals struct {
	requests, responses totals
	groups              groups
}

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
	return &Totals{empty(requestSchema()), empty(responseSchema()), groups{}}
}

// A Batch gathers documents on one goroutine, for [Totals.Drain].
type Batch struct {
	requests, responses tally
	grouped             []Group  // one for each document and value
	sizes               [][2]int // of one impression
}

// A tally keeps names in the order that they came, rather than counted, so that
// the totals do not depend on where batches begin.
type tally struct {
	counts
	serial     int64   // of the current document
	lastSeenIn []int64 // for each path, a serial
	names      []byte
	notes      []note
	key, path  []byte // scratch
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
	return &Batch{requests: empty(requestSchema()), responses: empty(responseSchema())}
}

// Drain adds b to the totals and empties it.
func (t *Totals) Drain(b *Batch) {
	t.requests.drain(&b.requests)
	t.responses.drain(&b.responses)
	for _, g := range b.grouped {
		t.groups.add(g)
	}
	b.grouped = b.grouped[:0]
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

// AddRequest counts a request, also in each of the groups, and keeps nothing of it.
func (b *Batch) AddRequest(req *openrtb.BidRequest, repaired []openrtb.Repair, groups ...string) {
	t := &b.requests
	t.addDocument(requestSchema(), req, repaired)
	t.items += int64(len(req.Imp))
	for i := range req.Imp {
		imp := &req.Imp[i]
		t.countIf(imp.Banner != nil, media, "banner")
		t.countIf(imp.Video != nil, media, "video")
		t.countIf(imp.Audio != nil, media, "audio")
		t.countIf(imp.Native != nil, media, "native")
		t.addPrice(imp.GetBidFloorCur(), imp.BidFloor)
		b.addSizes(imp)
	}
	t.countIf(req.Site != nil, channels, "site")
	t.countIf(req.App != nil, channels, "app")
	t.countIf(req.DOOH != nil, channels, "dooh")

	p := cmp.Or(req.GetSite().GetPublisher(), req.GetApp().GetPublisher(), req.GetDOOH().GetPublisher())
	t.count(parties, cmp.Or(p.GetID(), p.GetDomain(), p.GetName(), None))

	device := req.GetDevice()
	t.countFolded(countries, cmp.Or(device.GetGeo().GetCountry(), req.GetUser().GetGeo().GetCountry()), unicode.ToUpper)
	t.countFolded(systems, device.GetOS(), unicode.ToLower)
	if device == nil {
		t.count(devices, None)
	} else {
		t.count(devices, nameOf(device.DeviceType))
	}
	b.addTo(groups, Group{Requests: 1, Impressions: int64(len(req.Imp))})
}

// addSizes counts each size that an impression offers once.
func (b *Batch) addSizes(imp *openrtb.Imp) {
	b.sizes = append(b.sizes[:0], [2]int{imp.Banner.GetW(), imp.Banner.GetH()}, [2]int{imp.Video.GetW(), imp.Video.GetH()})
	if imp.Banner != nil {
		for i := range imp.Banner.Format {
			b.sizes = append(b.sizes, [2]int{imp.Banner.Format[i].GetW(), imp.Banner.Format[i].GetH()})
		}
	}
	slices.SortFunc(b.sizes, func(x, y [2]int) int { return slices.Compare(x[:], y[:]) })
	for _, size := range slices.Compact(b.sizes) {
		b.requests.countSize(size[0], size[1])
	}
}

// AddResponse is AddRequest for a response.
func (b *Batch) AddResponse(resp *openrtb.BidResponse, repaired []openrtb.Repair, groups ...string) {
	t := &b.responses
	t.addDocument(responseSchema(), resp, repaired)
	before := t.items
	for i := range resp.SeatBid {
		seat := &resp.SeatBid[i]
		t.items += int64(len(seat.Bid))
		for j := range seat.Bid {
			bid := &seat.Bid[j]
			t.count(parties, cmp.Or(seat.GetSeat(), None))
			t.count(media, nameOf(bid.MType))
			t.countSize(bid.GetW(), bid.GetH())
			t.addPrice(resp.GetCur(), bid.Price)
		}
	}
	if t.items == before {
		t.count(noBidReasons, nameOf(resp.NBR))
	}
	b.addTo(groups, Group{Responses: 1, WithBids: min(1, t.items-before), Bids: t.items - before})
}

func nameOf[T interface{ String() string }](listed *T) string {
	if listed == nil {
		return None
	}
	return (*listed).String()
}

func (t *tally) addDocument(s *schema, document any, repaired []openrtb.Repair) {
	t.documents++
	t.serial++
	t.walk(s.root, reflect.ValueOf(document).Elem())
	if len(repaired) > 0 {
		t.repaired++
	}
	for _, r := range repaired {
		t.count(repairs, jsonpath.WithoutIndexes(r.Path)+": "+r.Kind.String())
	}
}

// addPrice takes no currency for US dollars, as the spec does, and ignores the code's case.
func (t *tally) addPrice(currency string, price *float64) {
	if price != nil {
		t.names = appendName(t.names, cmp.Or(strings.ToUpper(strings.TrimSpace(currency)), "USD"))
		t.note(priceList, *price)
	}
}

// countFolded counts a name in one letter case, and without spaces around it.
func (t *tally) countFolded(in list, name string, fold func(rune) rune) {
	if name = strings.TrimSpace(name); name == "" {
		t.count(in, None)
		return
	}
	t.key = t.key[:0]
	for _, r := range name {
		t.key = utf8.AppendRune(t.key, fold(r))
	}
	t.names = appendName(t.names, t.key)
	t.note(in, 0)
}

func (t *tally) countSize(w, h int) {
	if w > 0 && h > 0 {
		t.names = strconv.AppendInt(append(strconv.AppendInt(t.names, int64(w), 10), 'x'), int64(h), 10)
		t.note(sizes, 0)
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
