package rtbhttp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// Middleware decodes each bid request and refuses the same ones as [Handler].
// The next handler finds the request with [FromContext], tmax as its context's
// deadline and the decompressed bytes as the body. What it writes, with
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

// A decoded is what [Middleware] leaves in the context.
type decoded struct {
	request *openrtb.BidRequest
	dialect dialect
}

type decodedKey struct{}

// FromContext returns the bid request that [Middleware] decoded, or nil.
func FromContext(ctx context.Context) *openrtb.BidRequest {
	if found, ok := ctx.Value(decodedKey{}).(*decoded); ok {
		return found.request
	}
	return nil
}

type middleware struct {
	next http.Handler
	opts Options
}

func (m *middleware) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := newCall(&m.opts)
	defer c.Release()
	c.fillFrom(w, r)
	req := c.receive()
	var deadline time.Time
	if req != nil {
		deadline = c.deadline(r.Context(), req)
	}
	if req == nil || !c.admit(r.Context(), deadline, req) {
		c.finish()
		c.respond(w, r)
		return
	}

	// The copies are as large as the arena, so its share of the budget is kept.
	found, text := &decoded{req.Clone(), c.dialect}, bytes.Clone(c.Body())
	c.releaseDecoders()
	c.endTurn()
	ctx, cancel := context.WithDeadline(r.Context(), deadline)
	defer cancel()
	inner := r.Clone(context.WithValue(ctx, decodedKey{}, found))
	inner.Body, inner.ContentLength = io.NopCloser(bytes.NewReader(text)), int64(len(text))
	inner.TransferEncoding = nil
	inner.Header.Del(contentEncoding)
	inner.Header.Del("Content-Length")

	res := &c.Result
	defer func() {
		if !res.ended() { // the next handler panicked, which is for the server to report
			res.Outcome, res.Err = OutcomeInternalError, errors.New("the next handler panicked")
		}
		m.opts.logInternalError(ctx, res)
		c.observe(r)
	}()
	setDefault(w.Header(), versionHeader, version)
	out := &compressingWriter{ResponseWriter: w, mediaType: c.format.mediaType(&c.Header), acceptsGzip: c.Header.acceptsGzip()}
	m.next.ServeHTTP(out, inner)
	out.finish()
	res.Outcome, res.Status = outcomeOf(out.status), out.status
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
	mediaType   string // for a body that the handler has not labelled
	acceptsGzip bool

	status  int
	started bool
	gzip    *gzipWriter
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
	h := c.Header()
	if hasBody {
		setDefault(h, contentType, c.mediaType)
	}
	if hasBody && c.acceptsGzip && h[contentEncoding] == nil {
		h.Set(contentEncoding, "gzip")
		h.Add("Vary", acceptEncoding)
		h.Del("Content-Length")
		c.gzip = gzipWriters.Take(0)
		c.gzip.start(c.ResponseWriter)
	}
	c.ResponseWriter.WriteHeader(c.status)
}

func (c *compressingWriter) Write(p []byte) (int, error) {
	c.start(true)
	if c.gzip != nil {
		return c.gzip.zw.Write(p)
	}
	return c.ResponseWriter.Write(p)
}

// Flush implements [http.Flusher], which has no way to report an error.
func (c *compressingWriter) Flush() {
	c.start(true)
	if c.gzip != nil {
		_ = c.gzip.zw.Flush()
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
		_ = c.gzip.zw.Close() // fails only if the client has gone
		gzipWriters.Put(c.gzip)
		c.gzip = nil
	}
}

// setDefault takes a key in canonical form.
func setDefault(h http.Header, key, value string) {
	if _, ok := h[key]; !ok {
		h[key] = []string{value}
	}
}
