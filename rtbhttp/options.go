package rtbhttp

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

const (
	defaultTMax    = time.Second
	defaultMaxTMax = 10 * time.Second
)

// Options holds what bidders, the middleware and proxies have in common. The
// zero value is ready to use.
type Options struct {
	// Decode steers the decoder. Its MaxBytes caps a body both as sent and
	// after decompression.
	Decode openrtb.Options

	// DefaultTMax stands in for a tmax that is absent or not positive. Zero
	// means one second.
	DefaultTMax time.Duration

	// MaxTMax caps tmax, so that a client can't hold a request open for as long
	// as it likes. Zero means ten seconds.
	MaxTMax time.Duration

	// Reserve is taken off tmax for the network, whose delay tmax includes.
	Reserve time.Duration

	// Budget, if set, bounds the memory of all the requests that share it.
	Budget *Budget

	// Observe, if set, is called by the net/http handlers once for each request,
	// after the answer is written, on the request's goroutine. Another server
	// reads [Call.Result] instead. If Observe is nil, errors with the outcome
	// [OutcomeInternalError] go to the default slog logger.
	Observe func(*http.Request, Result)
}

func (o Options) withDefaults() Options {
	if o.Decode.MaxBytes <= 0 {
		o.Decode.MaxBytes = openrtb.DefaultMaxBytes
	}
	if o.Decode.MaxMemory <= 0 {
		o.Decode.MaxMemory = openrtb.DefaultMaxMemory
	}
	o.DefaultTMax = cmp.Or(o.DefaultTMax, defaultTMax)
	o.MaxTMax = cmp.Or(o.MaxTMax, defaultMaxTMax)
	return o
}

func (o *Options) logInternalError(ctx context.Context, res *Result) {
	if o.Observe == nil && res.Outcome == OutcomeInternalError && res.Err != nil {
		slog.ErrorContext(ctx, "rtbhttp: request failed", "error", res.Err)
	}
}

// deadline returns when the answer to req is due.
func (c *Call) deadline(ctx context.Context, req *openrtb.BidRequest) time.Time {
	allowed := c.opts.MaxTMax
	switch tmax := int64(req.GetTMax()); {
	case tmax <= 0:
		allowed = min(allowed, c.opts.DefaultTMax)
	case tmax <= allowed.Milliseconds(): // compared in milliseconds, where it can't overflow
		allowed = time.Duration(tmax) * time.Millisecond
	}
	deadline := c.arrived.Add(allowed - c.opts.Reserve)
	if outer, ok := ctx.Deadline(); ok && outer.Before(deadline) {
		return outer
	}
	return deadline
}
