package rtbhttp

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"time"
)

// A sender reaches the upstream through net/http.
type sender struct {
	upstream  *upstream
	transport http.RoundTripper // used without a Client, so that no redirect is followed
	idle      idleLimit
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
	trip := tap{limit: &s.idle}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: trip.start})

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
	raw, idle := trip.stop()
	if err != nil && len(raw) == 0 && !hasEnded(ctx, hop.Deadline) {
		s.idle.learn(idle)
	}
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
