package rtbhttp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// An upstream is the auction core behind a proxy.
type upstream struct {
	url       *url.URL
	transport http.RoundTripper // used without a Client, so that no redirect is followed
	maxBytes  int
}

func newUpstream(rawURL string, transport http.RoundTripper, maxBytes int) (*upstream, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		// The URL is not quoted, as it may hold a password.
		return nil, errors.New("the upstream must be a URL such as http://127.0.0.1:9000/auction")
	}
	if transport == nil {
		transport = newTransport()
	}
	if standard, ok := transport.(*http.Transport); ok {
		transport = handoverGuard{standard}
	}
	return &upstream{url: u, transport: transport, maxBytes: max(maxBytes, openrtb.DefaultMaxBytes)}, nil
}

// newTransport suits one busy host. The standard one keeps two idle connections
// and would open a new one for most requests.
func newTransport() *http.Transport {
	const (
		connectTimeout = 2 * time.Second // a dial outlives the request that began it
		maxIdleConns   = 1024
	)
	return &http.Transport{
		DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout:    connectTimeout,
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    maxIdleConns,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		DisableCompression:     true,
	}
}

// ask posts text in the name of the client's request r, and ends res. An answer
// fit to relay goes into header and the empty body.
//
// A transport may read text after RoundTrip has returned, so text must never be
// written to again.
func (u *upstream) ask(ctx context.Context, r *http.Request, text []byte, header http.Header, body *bytes.Buffer, res *Result) {
	defer func(start time.Time) { res.Upstream = max(time.Since(start), 1) }(time.Now())

	out, err := u.newRequest(ctx, r, text)
	if err != nil {
		res.end(OutcomeInternalError, err)
		return
	}
	answer, err := u.transport.RoundTrip(out)
	if err != nil {
		res.end(upstreamFailure(ctx, OutcomeUpstreamDown), err)
		return
	}
	defer answer.Body.Close()

	status := answer.StatusCode
	if status < http.StatusOK || status >= http.StatusMultipleChoices && status < http.StatusBadRequest {
		// A relayed redirect would lead the client around this proxy.
		res.end(OutcomeUpstreamError, fmt.Errorf("the upstream answered %d, which is neither followed nor relayed", status))
		return
	}
	// The answer is read whole, so that a failure halfway is still a clean one.
	if err := readBody(body, answer.Body, answer.Header, u.maxBytes); err != nil {
		body.Reset()
		res.end(upstreamFailure(ctx, OutcomeUpstreamError), fmt.Errorf("reading the upstream's answer: %w", err))
		return
	}

	copyEndToEnd(header, answer.Header)
	switch {
	case status >= http.StatusBadRequest:
		res.end(OutcomeUpstreamError, fmt.Errorf("the upstream answered %d", status))
	case body.Len() == 0:
		res.end(OutcomeNoBid, nil)
	default:
		res.end(OutcomeOK, nil)
	}
	res.Status = status
}

// upstreamFailure blames the deadline or the client if ctx has ended.
func upstreamFailure(ctx context.Context, otherwise Outcome) Outcome {
	switch {
	case !hasEnded(ctx):
		return otherwise
	case interruption(ctx) == OutcomeExpired:
		return OutcomeUpstreamTimeout
	}
	return OutcomeCanceled
}

func (u *upstream) newRequest(ctx context.Context, r *http.Request, text []byte) (*http.Request, error) {
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, "", bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	*out.URL = u.target(r.URL)

	h := out.Header
	copyEndToEnd(h, r.Header)
	h.Set("Content-Type", jsonType)
	h.Set("Accept-Encoding", "identity")
	setDefault(h, versionHeader, version)
	setDefault(h, "User-Agent", "") // or net/http adds its own
	if client, _, err := net.SplitHostPort(r.RemoteAddr); err == nil {
		h.Set("X-Forwarded-For", strings.Join(append(h["X-Forwarded-For"], client), ", "))
	}
	if user := u.url.User; user != nil {
		password, _ := user.Password()
		out.SetBasicAuth(user.Username(), password)
	}
	return out, nil
}

// target returns the upstream's URL with the client's query added, and the
// client's path if the upstream's has none.
func (u *upstream) target(client *url.URL) url.URL {
	target := *u.url
	target.User = nil
	if target.Path == "" {
		target.Path, target.RawPath = client.Path, client.RawPath
	}
	if client.RawQuery == "" {
		return target
	}
	var params []string
	for param := range strings.SplitSeq(target.RawQuery+"&"+client.RawQuery, "&") {
		// With gzip=1, Prebid.js announces a compression that has been undone.
		if param != "" && param != "gzip=1" {
			params = append(params, param)
		}
	}
	target.RawQuery = strings.Join(params, "&")
	return target
}

// copyEndToEnd copies the header fields that still hold on the next hop: not
// those about one connection (RFC 9110, section 7.6.1) or the body's exact bytes.
func copyEndToEnd(dst, src http.Header) {
	for key, values := range src {
		switch key {
		case "Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
			"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Expect", "Alt-Svc",
			"Content-Encoding", "Content-Length", "Content-Md5", "Content-Digest", "Repr-Digest", "Digest":
		default:
			if !namedIn(src["Connection"], key) {
				dst[key] = append(dst[key], values...)
			}
		}
	}
}

func namedIn(lists []string, name string) bool {
	for _, list := range lists {
		for item := range strings.SplitSeq(list, ",") {
			if strings.EqualFold(strings.TrimSpace(item), name) {
				return true
			}
		}
	}
	return false
}
