package rtbhttp

import (
	"cmp"
	"net/http"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

const (
	defaultTMax    = time.Second
	defaultMaxTMax = 10 * time.Second
)

// Options holds what [Handler], [Middleware] and [NewProxy] have in common. The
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

	// Observe, if set, is called once for each request after the answer is
	// written, on the request's goroutine. If it is nil, errors with the
	// outcome [OutcomeInternalError] go to the default slog logger.
	Observe func(*http.Request, Result)
}

func (o Options) withDefaults() Options {
	if o.Decode.MaxBytes <= 0 {
		o.Decode.MaxBytes = openrtb.DefaultMaxBytes
	}
	o.DefaultTMax = cmp.Or(o.DefaultTMax, defaultTMax)
	o.MaxTMax = cmp.Or(o.MaxTMax, defaultMaxTMax)
	if o.Observe == nil {
		o.Observe = logInternalError
	}
	return o
}

// deadline returns when the answer to a request that arrived at start is due.
func (o *Options) deadline(start time.Time, req *openrtb.BidRequest) time.Time {
	budget := o.MaxTMax
	switch tmax := int64(req.GetTMax()); {
	case tmax <= 0:
		budget = min(budget, o.DefaultTMax)
	case tmax <= budget.Milliseconds(): // compared in milliseconds, where it can't overflow
		budget = time.Duration(tmax) * time.Millisecond
	}
	return start.Add(budget - o.Reserve)
}
