package rtbhttp

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// A BidFunc answers one bid request, which has an ID and at least one
// impression. The context ends when tmax runs out or the client goes away.
//
// A nil response is a no-bid (204), and so is any error once the context has
// ended. Otherwise an error that wraps [ErrInvalid] gives 400, and any other
// error or a panic gives 500.
//
// The request lives in an arena. The function may change it, and the response
// may point into it, but whatever outlives the call needs req.Clone or
// strings.Clone: a map key, a metric label, a queued log entry. Goroutines that
// a failure leaves behind are safe, though: the arena is never reused if the
// function returns an error, panics, or returns after the context has ended.
type BidFunc func(ctx context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error)

// Handler returns a bidder's endpoint. It calls bid on the request's goroutine
// and waits for it, so bid must heed its context. A request that is refused is
// answered with a status and no content; [Options.Observe] learns why.
func Handler(bid BidFunc, opts Options) http.Handler {
	return &handler{bid: bid, opts: opts.withDefaults()}
}

type handler struct {
	bid  BidFunc
	opts Options
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	body := getBuffer()
	defer putBuffer(body)

	var res Result
	req, dec := h.opts.receive(r, body, &res)
	body.Reset()
	if req != nil {
		ctx, cancel := context.WithDeadline(r.Context(), h.opts.deadline(start, req))
		defer cancel()
		if !admit(ctx, req, &res) || h.answer(ctx, body, req, &res) {
			decoders.Put(dec)
		}
	}

	respond(w, r, res.Status, body.Bytes())
	res.Elapsed = time.Since(start)
	h.opts.Observe(r, res)
}

// answer asks the bidder, encodes its response into dst and ends res. It
// reports whether the bidder is through with req.
func (h *handler) answer(ctx context.Context, dst *bytes.Buffer, req *openrtb.BidRequest, res *Result) (through bool) {
	resp, err := h.call(ctx, req)
	_, panicked := errors.AsType[*panicError](err)
	switch {
	case err == nil:
		encodeResponse(dst, resp, res)
	case hasEnded(ctx) && !panicked:
		res.end(interruption(ctx), err)
	case errors.Is(err, ErrInvalid):
		res.end(OutcomeInvalid, err)
	default:
		res.end(OutcomeInternalError, err)
	}
	return res.Err == nil && !hasEnded(ctx)
}

func (h *handler) call(ctx context.Context, req *openrtb.BidRequest) (resp *openrtb.BidResponse, err error) {
	defer recoverInto(&err)
	return h.bid(ctx, req)
}
