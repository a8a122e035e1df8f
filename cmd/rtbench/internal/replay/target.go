package replay

import (
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/valyala/fasthttp"
)

// A Target is the bidder: its URL, and the headers that it needs.
type Target struct {
	url     *url.URL
	headers http.Header
}

// NewTarget takes an http or https URL, and headers in the form "Name: value".
func NewTarget(address string, headers []string) (*Target, error) {
	u, err := url.Parse(address)
	if err == nil && u.Port() != "" {
		_, err = strconv.ParseUint(u.Port(), 10, 16)
	}
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("want a target such as http://HOST:PORT/PATH")
	}
	t := &Target{url: u, headers: http.Header{}}
	for _, header := range headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t") || strings.ContainsAny(header, "\r\n") {
			return nil, errors.New(`want a header as "Name: value", on one line`)
		}
		t.headers.Add(name, strings.TrimSpace(value))
	}
	return t, nil
}

// String leaves out the password and the query, where a report might give away a secret.
func (t *Target) String() string {
	return (&url.URL{Scheme: t.url.Scheme, Host: t.url.Host, Path: t.url.Path}).String()
}

// newClient returns a client that uses no proxy, follows no redirect, and
// sends no request twice.
func (t *Target) newClient(c *Config) *fasthttp.HostClient {
	isTLS := t.url.Scheme == "https"
	return &fasthttp.HostClient{
		Addr:  fasthttp.AddMissingPort(t.url.Host, isTLS),
		IsTLS: isTLS,
		Name:  "rtbench-replay",
		DialTimeout: func(address string, timeout time.Duration) (net.Conn, error) {
			return net.DialTimeout("tcp", address, timeout)
		},
		MaxConns:                  math.MaxInt32, // the senders bound them, and must never be refused one
		MaxIdemponentCallAttempts: 1,
		MaxIdleConnDuration:       time.Second, // sooner than servers close theirs, which would look like a failure
		ConnPoolStrategy:          fasthttp.LIFO,
		ReadBufferSize:            16 << 10, // also the limit of an answer's header
		WriteBufferSize:           16 << 10, // most requests then take one system call
		WriteTimeout:              c.Timeout,
		MaxResponseBodySize:       c.Decoding.MaxBytes,
		DisablePathNormalizing:    true,
	}
}

const failureTimeout = "timeout"

// describeFailure names an error of the client in one of a few ways, so that it can be counted.
func describeFailure(err error) string {
	var timeout interface{ Timeout() bool }
	var errno syscall.Errno
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, badName := errors.AsType[*net.DNSError](err)
	switch {
	case badName:
		return "host not found"
	case errors.As(err, &timeout) && timeout.Timeout(), errors.Is(err, fasthttp.ErrTLSHandshakeTimeout):
		return failureTimeout
	case errors.Is(err, fasthttp.ErrConnectionClosed):
		return "connection closed without an answer"
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		return "answer too large"
	case errors.As(err, &errno):
		return errno.Error()
	case badCertificate:
		return "TLS certificate not trusted"
	}
	return "broken HTTP or TLS"
}

func describeStatus(status int) string { return fmt.Sprintf("HTTP %d", status) }
