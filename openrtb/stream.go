package openrtb

import (
	"io"
	"iter"

	"github.com/rtbench/rtbench/jsonrt"
)

// A Record is one request or response of a stream, with its line number and text.
type Record[T any] = jsonrt.Record[T]

// A RecordError reports a bad record by its line. The stream goes on after it.
type RecordError = jsonrt.RecordError

// ReadRequests iterates over the bid requests in r, which may be JSON Lines,
// pretty-printed or concatenated documents, or a top-level array. Each request
// is the caller's, as from [Parse]; [Decoder.Requests] is faster.
//
// A bad or oversized record comes with a [*RecordError] and costs only itself.
// Any other error is from r, and ends the stream. [jsonrt.Stream] has the details.
func ReadRequests(r io.Reader) iter.Seq2[Record[BidRequest], error] {
	return jsonrt.Stream(r, Parse, Options{})
}

// ReadResponses is [ReadRequests] for bid responses.
func ReadResponses(r io.Reader) iter.Seq2[Record[BidResponse], error] {
	return jsonrt.Stream(r, ParseResponse, Options{})
}

// Requests is [ReadRequests] with d's options, and without allocating for a
// good record. A request, and [Decoder.Repairs], are valid until the iteration
// goes on: Clone what you keep.
func (d *Decoder) Requests(r io.Reader) iter.Seq2[Record[BidRequest], error] {
	return jsonrt.Stream(r, d.Request, d.Options)
}

// Responses is [Decoder.Requests] for bid responses.
func (d *Decoder) Responses(r io.Reader) iter.Seq2[Record[BidResponse], error] {
	return jsonrt.Stream(r, d.Response, d.Options)
}
