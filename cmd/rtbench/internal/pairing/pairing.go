// Package pairing finds the request that a response answers, by its ID. Requests
// are kept as text, which takes less memory and time than keeping them decoded.
package pairing

import (
	"bytes"
	"sync"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/source"
	"github.com/rtbench/rtbench/openrtb"
)

// largeRequest is the size above which a request is decoded only once, and then
// kept. That bounds what a response can cost, however many share a request.
const largeRequest = 8 << 10

// A Request is the text of one.
type Request struct {
	log      *source.Log
	id, text []byte
	protobuf bool
	large    *largeDecoding // nil for a small request
}

type largeDecoding struct {
	once    sync.Once
	request *openrtb.BidRequest
}

// A Decoder decodes the requests that are found, for one goroutine.
type Decoder struct {
	Options openrtb.Options

	decoder  openrtb.Decoder
	lastText []byte
	last     *openrtb.BidRequest
}

// Decode returns nil for nil, and for a request that can't be decoded. The result
// is valid until the next call, and must not be changed.
func (d *Decoder) Decode(r *Request) *openrtb.BidRequest {
	switch {
	case r == nil:
		return nil
	case r.large != nil:
		r.large.once.Do(func() { r.large.request = r.decode(&openrtb.Decoder{Options: d.Options}) })
		return r.large.request
	case d.last == nil || !bytes.Equal(r.text, d.lastText):
		d.decoder.Options = d.Options
		d.last, d.lastText = r.decode(&d.decoder), append(d.lastText[:0], r.text...)
	}
	return d.last
}

// decode drops the error, which was reported when the request was read.
func (r *Request) decode(d *openrtb.Decoder) (req *openrtb.BidRequest) {
	if r.protobuf {
		req, _ = d.RequestProto(r.text)
	} else {
		req, _ = d.Request(r.text)
	}
	return req
}

// A Batch holds the requests that one worker has seen since its last commit.
type Batch struct {
	requests []Request
	bytes    []byte
	index    index
	asked    bool // a response was looked up
}

// Add keeps a request, even one with a fault: it still hides older ones of its ID.
func (b *Batch) Add(d *document.Document) {
	r := Request{log: d.Record.Log, text: d.Text, protobuf: d.IsProtobuf()}
	id := d.ID()
	r.id = keep(&b.bytes, id)
	if d.Place.Codings != 0 { // otherwise the text is the record's, which lasts until the commit
		r.text = keep(&b.bytes, d.Text)
	}
	if len(r.text) > largeRequest {
		r.large = new(largeDecoding)
	}
	b.requests = append(b.requests, r)
}

// keep appends a copy of text to a buffer, and returns the copy.
func keep[S string | []byte](buffer *[]byte, text S) []byte {
	*buffer = append(*buffer, text...)
	return (*buffer)[len(*buffer)-len(text):]
}

// Find returns the last request of a log with this ID, or nil.
func (b *Batch) Find(log *source.Log, id string) *Request {
	b.asked = true
	return b.index.find(b.requests, log, id)
}

func (b *Batch) empty() {
	clear(b.requests)
	b.index.reset()
	b.requests, b.bytes, b.asked = b.requests[:0], b.bytes[:0], false
}

// An index is built only when it is asked, so a log without responses pays for none.
type index struct {
	last    map[key]int
	indexed int
}

type key struct {
	log *source.Log
	id  string
}

func (x *index) find(requests []Request, log *source.Log, id string) *Request {
	if x.last == nil {
		x.last = map[key]int{}
	}
	for ; x.indexed < len(requests); x.indexed++ {
		r := &requests[x.indexed]
		x.last[key{r.log, string(r.id)}] = x.indexed
	}
	if i, ok := x.last[key{log, id}]; ok {
		return &requests[i]
	}
	return nil
}

func (x *index) reset() {
	clear(x.last)
	x.indexed = 0
}

// A Book holds all the requests of a file. Once it is filled, any number of
// goroutines can read it. A nil Book has none.
type Book struct {
	byID  map[string]*Request
	last  *Request
	count int
}

// Drain adds a batch to the book and empties it.
func (b *Book) Drain(batch *Batch) {
	if b.byID == nil {
		b.byID = map[string]*Request{}
	}
	for _, r := range batch.requests {
		b.last = &Request{text: bytes.Clone(r.text), protobuf: r.protobuf, large: r.large}
		b.byID[string(r.id)] = b.last
	}
	b.count += len(batch.requests)
	batch.empty()
}

// Size returns how many requests were added, and how many IDs they have.
func (b *Book) Size() (requests, ids int) { return b.count, len(b.byID) }

// Find returns the last request with an ID, or nil.
func (b *Book) Find(id string) *Request {
	if b == nil {
		return nil
	}
	return b.byID[id]
}

// Only returns the request of a book that has just one. That answers for any ID,
// so that a mismatch does not hide a response's other faults.
func (b *Book) Only() *Request {
	if b == nil || b.count != 1 {
		return nil
	}
	return b.last
}
