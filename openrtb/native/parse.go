package native

import (
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// ParseRequest decodes native request markup: the object itself, the object
// inside a {"native":...} wrapper, or either as a JSON string with its quotes.
// The result is the caller's, and shares nothing with text. An error is a
// [*jsonrt.Error].
func ParseRequest[Text ~string | ~[]byte](text Text) (*Request, error) {
	d := decoders.Take(len(text))
	defer decoders.Put(d)
	req, err := d.request(hold(d, text))
	return req.Clone(), err
}

// ParseResponse is [ParseRequest] for response markup.
func ParseResponse[Text ~string | ~[]byte](text Text) (*Response, error) {
	d := decoders.Take(len(text))
	defer decoders.Put(d)
	resp, err := d.response(hold(d, text))
	return resp.Clone(), err
}

// CheckRequest returns the error that [ParseRequest] would, without building a
// result. A sound object, wrapped or not, costs no allocation.
func CheckRequest(text string) error {
	d := decoders.Take(len(text))
	defer decoders.Put(d)
	_, err := d.Request(text)
	return err
}

// Decoder decodes one piece of markup after another into the same memory,
// without allocating once it is warm. It takes the forms that [ParseRequest]
// does. The zero value is ready, and serves one goroutine at a time.
//
// A result, and every string and slice in it, is valid until the next call of
// Request or Response. Clone what must last longer.
type Decoder struct {
	arena *requestArena
	text  []byte // a copy of the input, which may be a string
}

// Request decodes request markup. An error is a [*jsonrt.Error].
func (d *Decoder) Request(text string) (*Request, error) { return d.request(hold(d, text)) }

// Response decodes response markup. An error is a [*jsonrt.Error].
func (d *Decoder) Response(text string) (*Response, error) { return d.response(hold(d, text)) }

// Repairs lists what the last call repaired, with paths that start inside any
// wrapper. The result is the caller's. It is nil after clean input.
func (d *Decoder) Repairs() []jsonrt.Repair {
	if d.arena == nil {
		return nil
	}
	return d.arena.Repairs()
}

var (
	decoders       mem.Pool[Decoder]
	defaultOptions jsonrt.Options
)

// hold readies d for text, and returns its own copy of it.
func hold[Text ~string | ~[]byte](d *Decoder, text Text) []byte {
	if d.arena == nil || d.arena.Retired(len(text)) || cap(d.text) > max(mem.Kept, 2*len(text)) {
		*d = Decoder{arena: new(requestArena)}
	}
	d.text = append(d.text[:0], text...)
	return d.text
}

func (d *Decoder) request(text []byte) (*Request, error) {
	req, wrapper, err := decodeMarkup(text, func(text []byte) (*Request, error) { return d.arena.readRequest(text, &defaultOptions) })
	if err != nil {
		return nil, err
	}
	req.Wrapper = wrapper
	return req, nil
}

func (d *Decoder) response(text []byte) (*Response, error) {
	resp, wrapper, err := decodeMarkup(text, func(text []byte) (*Response, error) { return d.arena.readResponse(text, &defaultOptions) })
	if err != nil {
		return nil, err
	}
	resp.Wrapper = wrapper
	return resp, nil
}
