package rtbhttp

import (
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// handoverGrace bounds the waits below. A handover takes microseconds, so only
// an upstream that stalls inside its header uses it up.
const handoverGrace = 50 * time.Millisecond

// A handoverGuard keeps the end of one request from failing another.
//
// An [http.Transport] lends a connection out again before it hands over an
// answer that has no body. A request that is canceled in between closes the
// connection under its next user. Here that is no rare case: a bidder that runs
// out of time sends its 204 just as tmax ends. So of the cancellation and the
// answer's first byte, whichever comes second waits until RoundTrip has returned.
type handoverGuard struct{ *http.Transport }

func (g handoverGuard) RoundTrip(r *http.Request) (*http.Response, error) {
	var claimed atomic.Bool
	returned := make(chan struct{})
	defer close(returned)
	takeTurn := func() {
		if claimed.Swap(true) {
			select {
			case <-returned:
			case <-time.After(handoverGrace):
			}
		}
	}

	outer := r.Context()
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(outer))
	stop := context.AfterFunc(outer, func() {
		takeTurn()
		cancel(context.Cause(outer))
	})
	release := func() {
		stop()
		cancel(nil)
	}

	answer, err := g.Transport.RoundTrip(r.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotFirstResponseByte: takeTurn})))
	if err != nil {
		release()
		return nil, err
	}
	answer.Body = releasingBody{answer.Body, release}
	return answer, nil
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
