package rtbhttp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// ErrInvalid marks a request that decodes but is not acceptable. A [BidFunc]
// returns an error that wraps it to answer 400.
var ErrInvalid = errors.New("invalid bid request")

// decoders holds idle arenas. A decoder is put back only when nothing can still
// read what it decoded. In doubt it is dropped, which is always safe: the
// garbage collector then frees it after its last reader.
var decoders = sync.Pool{New: func() any { return new(openrtb.Decoder) }}

// receive reads r's body into the empty text and decodes it. On failure it ends
// res and returns nil. Otherwise the request lives in the returned decoder.
func (o *Options) receive(r *http.Request, text *bytes.Buffer, res *Result) (*openrtb.BidRequest, *openrtb.Decoder) {
	if r.Method != http.MethodPost {
		res.end(OutcomeBadMethod, errors.New("a bid request is sent with POST"))
		return nil, nil
	}
	if r.ContentLength > int64(o.Decode.MaxBytes) {
		res.end(OutcomeTooLarge, errLongerThan(o.Decode.MaxBytes))
		return nil, nil
	}
	if err := readBody(text, r.Body, r.Header, o.Decode.MaxBytes); err != nil {
		res.end(refusal(err), err)
		return nil, nil
	}

	dec := decoders.Get().(*openrtb.Decoder)
	dec.Options = o.Decode
	req, err := dec.Request(text.Bytes())
	if err != nil {
		decoders.Put(dec)
		res.end(refusal(err), err)
		return nil, nil
	}
	res.Repairs = len(dec.Repairs())
	return req, dec
}

// refusal classifies an error in reading or decoding a body.
func refusal(err error) Outcome {
	_, pastOuterLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case pastOuterLimit, errors.Is(err, openrtb.ErrTooLarge), errors.Is(err, openrtb.ErrMemory):
		return OutcomeTooLarge
	case errors.Is(err, errUnsupportedEncoding):
		return OutcomeUnsupportedEncoding
	case errors.Is(err, os.ErrDeadlineExceeded):
		return OutcomeSlowBody
	}
	return OutcomeMalformed
}

// admit reports whether req is worth a bidder's time, and ends res if not. A
// bid must name the request and an impression; all else is the bidder's call.
func admit(ctx context.Context, req *openrtb.BidRequest, res *Result) bool {
	switch {
	case req.ID == "":
		res.end(OutcomeInvalid, fmt.Errorf("%w: id is missing", ErrInvalid))
	case len(req.Imp) == 0:
		res.end(OutcomeInvalid, fmt.Errorf("%w: imp is missing or empty", ErrInvalid))
	case hasEnded(ctx):
		res.end(interruption(ctx), ctx.Err())
	}
	return !res.ended()
}

// hasEnded also looks at the clock: a socket's or a ticker's timer that was set
// to the same deadline may fire before the context's own.
func hasEnded(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ctx.Err() != nil || ok && time.Until(deadline) <= 0
}

// interruption tells why a context has ended.
func interruption(ctx context.Context) Outcome {
	if errors.Is(ctx.Err(), context.Canceled) {
		return OutcomeCanceled
	}
	return OutcomeExpired
}

// recoverInto is deferred around users' code. It turns a panic into an error
// with the stack, so that the connection and its other requests survive.
func recoverInto(err *error) {
	switch v := recover(); v {
	case nil:
	case http.ErrAbortHandler:
		panic(v)
	default:
		*err = &panicError{fmt.Sprintf("panic: %v\n%s", v, debug.Stack())}
	}
}

type panicError struct{ text string }

func (e *panicError) Error() string { return e.text }
