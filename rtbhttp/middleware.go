package rtbhttp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/rtbench/rtbench/openrtb"
)

// Middleware decodes each bid request and refuses the same ones as [Handler].
// The next handler finds the request with [FromContext], tmax as its context's
// deadline and the decompressed text as the body. What it writes, with
// [WriteResponse] or by hand, is compressed for a client that accepts gzip.
//
// The request is an ordinary value with no lifetime rule. That costs a copy,
// but a middleware can't know when the chain behind it has stopped reading:
// [http.TimeoutHandler], for one, returns while its handler runs on.
func Middleware(opts Options) func(http.Handler) http.Handler {
	opts = opts.withDefaults()
	return func(next http.Handler) http.Handler {
		return &middleware{next: next, opts: opts}
	}
}

type requestKey struct{}

// FromContext returns the bid request that [Middleware] decoded, or nil.
func FromContext(ctx context.Context) *openrtb.BidRequest {
	req, _ := ctx.Value(requestKey{}).(*openrtb.BidRequest)
	return req
}

type middleware struct {
	next http.Handler
	opts Options
}

func (m *middleware) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	var res Result
	defer func() {
		if !res.ended() { // the next handler panicked, which is for the server to report
			res.Outcome, res.Err = OutcomeInternalError, errors.New("the next handler panicked")
		}
		res.Elapsed = time.Since(start)
		m.opts.Observe(r, res)
	}()

	req, text := m.receiveCopy(r, &res)
	if req == nil {
		respond(w, r, res.Status, nil)
		return
	}
	ctx, cancel := context.WithDeadline(r.Context(), m.opts.deadline(start, req))
	defer cancel()
	if !admit(ctx, req, &res) {
		respond(w, r, res.Status, nil)
		return
	}

	inner := r.Clone(context.WithValue(ctx, requestKey{}, req))
	inner.Body, inner.ContentLength = io.NopCloser(bytes.NewReader(text)), int64(len(text))
	inner.TransferEncoding = nil
	inner.Header.Del("Content-Encoding")
	inner.Header.Del("Content-Length")

	setDefault(w.Header(), versionHeader, version)
	out := &compressingWriter{ResponseWriter: w, request: r}
	m.next.ServeHTTP(out, inner)
	out.finish()
	res.Outcome, res.Status = outcomeOf(out.status), out.status
}

// receiveCopy returns the request and its text, both in memory of their own.
func (m *middleware) receiveCopy(r *http.Request, res *Result) (*openrtb.BidRequest, []byte) {
	text := getBuffer()
	defer putBuffer(text)
	req, dec := m.opts.receive(r, text, res)
	if req == nil {
		return nil, nil
	}
	defer decoders.Put(dec)
	return req.Clone(), bytes.Clone(text.Bytes())
}

// outcomeOf classifies the status that the next handler chose.
func outcomeOf(status int) Outcome {
	switch {
	case status >= http.StatusInternalServerError:
		return OutcomeInternalError
	case status >= http.StatusBadRequest:
		return OutcomeInvalid
	case status == http.StatusNoContent:
		return OutcomeNoBid
	}
	return OutcomeOK
}

// compressingWriter holds the status back until it knows whether a body follows.
type compressingWriter struct {
	http.ResponseWriter
	request *http.Request
	status  int
	started bool
	gzip    *gzip.Writer
}

func (c *compressingWriter) WriteHeader(status int) {
	switch {
	case status < http.StatusOK:
		c.ResponseWriter.WriteHeader(status)
	case c.status == 0:
		c.status = status
	}
}

func (c *compressingWriter) start(hasBody bool) {
	if c.started {
		return
	}
	c.started = true
	c.WriteHeader(http.StatusOK)
	hasBody = hasBody && c.status != http.StatusNoContent && c.status != http.StatusNotModified
	if hasBody && negotiateGzip(c.Header(), c.request) {
		c.gzip = getGzipWriter(c.ResponseWriter)
	}
	c.ResponseWriter.WriteHeader(c.status)
}

func (c *compressingWriter) Write(p []byte) (int, error) {
	c.start(true)
	if c.gzip != nil {
		return c.gzip.Write(p)
	}
	return c.ResponseWriter.Write(p)
}

// Flush implements [http.Flusher], which has no way to report an error.
func (c *compressingWriter) Flush() {
	c.start(true)
	if c.gzip != nil {
		_ = c.gzip.Flush()
	}
	_ = http.NewResponseController(c.ResponseWriter).Flush()
}

// Unwrap serves [http.ResponseController].
func (c *compressingWriter) Unwrap() http.ResponseWriter { return c.ResponseWriter }

// finish makes a no-bid of an answer that the handler left empty.
func (c *compressingWriter) finish() {
	c.WriteHeader(http.StatusNoContent)
	c.start(false)
	if c.gzip != nil {
		closeGzipWriter(c.gzip)
		c.gzip = nil
	}
}
