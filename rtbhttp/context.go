package rtbhttp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"time"
)

type callKey struct{}

// CallFromContext returns the call that a [BidFunc] or a [Scorer] is serving, or
// nil. It has the request's header, raw body and repairs. It is for reading
// only, and lives as long as the request does.
func CallFromContext(ctx context.Context) *Call {
	c, _ := ctx.Value(callKey{}).(*Call)
	return c
}

// A callContext is context.WithDeadline, but starts its timer only if someone
// asks for Done. Most bidders finish without waiting for anything.
type callContext struct {
	parent   context.Context
	deadline time.Time

	mu     sync.Mutex
	call   *Call // nil once it may be reused
	ended  bool
	timed  context.Context
	cancel context.CancelFunc
}

func newCallContext(parent context.Context, c *Call, deadline time.Time) *callContext {
	return &callContext{parent: parent, deadline: deadline, call: c}
}

func (x *callContext) Deadline() (time.Time, bool) { return x.deadline, true }

func (x *callContext) Done() <-chan struct{} { return x.startTimer().Done() }

func (x *callContext) Err() error {
	x.mu.Lock()
	ended := x.ended
	x.mu.Unlock()
	if !ended && x.parent.Err() == nil && time.Until(x.deadline) > 0 {
		return nil
	}
	return x.startTimer().Err()
}

func (x *callContext) Value(key any) any {
	x.mu.Lock()
	call, inner := x.call, x.timed
	x.mu.Unlock()
	if _, ok := key.(callKey); ok {
		return call
	}
	if inner == nil {
		inner = x.parent
	}
	return inner.Value(key)
}

func (x *callContext) startTimer() context.Context {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.timed == nil {
		x.timed, x.cancel = context.WithDeadline(x.parent, x.deadline)
		if x.ended {
			x.cancel()
		}
	}
	return x.timed
}

// end cancels the context after users' code has returned. If that failed or was
// late, it may have left a goroutine behind, so the call is abandoned to it.
func (x *callContext) end(failed bool) {
	abandon := failed || hasEnded(x.parent, x.deadline)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.ended = true
	if abandon {
		x.call.abandoned = true
	} else {
		x.call = nil
	}
	if x.cancel != nil {
		x.cancel()
	}
}

// hasEnded goes by the clock: a socket's or a ticker's timer that was set to the
// same deadline may fire before a context's own.
func hasEnded(ctx context.Context, deadline time.Time) bool {
	return ctx.Err() != nil || time.Until(deadline) <= 0
}

// interruption tells why the time for a request is over.
func interruption(ctx context.Context) (Outcome, error) {
	if errors.Is(ctx.Err(), context.Canceled) {
		return OutcomeCanceled, context.Canceled
	}
	return OutcomeExpired, context.DeadlineExceeded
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
