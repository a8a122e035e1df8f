package rtbhttp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A sender reaches the upstream through net/http.
type sender struct {
	upstream  *upstream
	transport http.RoundTripper // used without a Client, so that no redirect is followed
}

func newSender(u *upstream, transport http.RoundTripper) *sender {
	if transport == nil {
		transport = newTransport()
	}
	if standard, ok := transport.(*http.Transport); ok {
		transport = handoverGuard{standard}
	}
	return &sender{upstream: u, transport: transport}
}

const maxAnswerHeader = 64 << 10

// newTransport suits one busy host. The standard one keeps two idle connections
// and would open a new one for most requests.
func newTransport() *http.Transport {
	const (
		connectTimeout = 2 * time.Second // a dial outlives the request that began it
		maxIdleConns   = 1024
	)
	plain := &net.Dialer{Timeout: connectTimeout}
	secure := &tls.Dialer{NetDialer: plain, Config: &tls.Config{NextProtos: []string{"h2", "http/1.1"}}}
	return &http.Transport{
		DialContext:            tapped(plain.DialContext),
		DialTLSContext:         tapped(secure.DialContext),
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    maxIdleConns,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: maxAnswerHeader,
		DisableCompression:     true,
	}
}

func (s *sender) send(ctx context.Context, hop *Hop) error {
	ctx, cancel := context.WithDeadline(ctx, hop.Deadline)
	defer cancel()
	var head recording
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: head.start})

	// A transport may read the body after RoundTrip has returned, so it gets a copy.
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, "", bytes.NewReader(bytes.Clone(hop.Body)))
	if err != nil {
		return err
	}
	if out.URL, err = url.ParseRequestURI(hop.Target); err != nil {
		return err
	}
	out.URL.Scheme, out.URL.Host = s.upstream.scheme, s.upstream.host
	hop.Header.copyTo(out.Header)
	setDefault(out.Header, "User-Agent", "") // or net/http adds its own
	// With one of these, net/http sends a request again when a connection breaks.
	// It looks for the canonical name only, while on the wire any case will do.
	for _, name := range [...]string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := out.Header[name]; ok {
			delete(out.Header, name)
			out.Header[strings.ToLower(name)] = values
		}
	}

	answer, err := s.transport.RoundTrip(out)
	raw := head.stop()
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	hop.AnswerHeader.addAll(answer.Header)
	if answer.Close {
		hop.AnswerHeader.addAll(http.Header{"Connection": connectionFields(raw)})
	}
	return hop.ReadAnswer(answer.StatusCode, answer.Body, -1)
}

// If an answer's Connection field holds "close", net/http deletes the whole
// field, and with it the names of the other fields that must not be relayed.
// The rest of this file recovers them from the bytes that were read.

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A tappedConn copies what it reads to the recording of its current user.
type tappedConn struct {
	net.Conn
	recording atomic.Pointer[recording]
}

func tapped(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if secure, ok := conn.(*tls.Conn); err != nil || ok && secure.ConnectionState().NegotiatedProtocol == "h2" {
			return conn, err // HTTP/2 has no Connection field
		}
		return &tappedConn{Conn: conn}, nil
	}
}

func (c *tappedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if r := c.recording.Load(); r != nil {
		r.add(p[:n])
	}
	return n, err
}

// A recording holds the start of one answer.
type recording struct {
	mu      sync.Mutex
	text    []byte
	stopped bool
}

func (r *recording) start(info httptrace.GotConnInfo) {
	if conn, ok := info.Conn.(*tappedConn); ok {
		conn.recording.Store(r)
	}
}

func (r *recording) add(p []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped && len(r.text) < maxAnswerHeader {
		r.text = append(r.text, p...)
	}
}

func (r *recording) stop() (text []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text, r.text, r.stopped = r.text, nil, true
	return text
}

// connectionFields returns the Connection values of the final answer in raw.
func connectionFields(raw []byte) []string {
	in := textproto.NewReader(bufio.NewReader(bytes.NewReader(raw)))
	for {
		statusLine, err := in.ReadLine()
		if err != nil {
			return nil
		}
		header, err := in.ReadMIMEHeader()
		if _, status, _ := strings.Cut(statusLine, " "); err != nil || !strings.HasPrefix(status, "1") {
			return header["Connection"]
		}
	}
}
