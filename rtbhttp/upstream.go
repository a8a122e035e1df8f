package rtbhttp

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

// A SendFunc posts a [Hop] to the upstream, never more than once, and passes the
// answer to its ReadAnswer method. It gives up at the hop's deadline, and must
// not use the hop after it has returned. If the client has left, its error wraps
// [context.Canceled].
type SendFunc func(ctx context.Context, hop *Hop) error

// A Hop is a request on its way from a [Tier] to the upstream.
type Hop struct {
	Target   string // the escaped path and the query
	Header   Header // all but Host and Content-Length
	Body     []byte
	Deadline time.Time

	// AnswerHeader is for the SendFunc to fill before it calls ReadAnswer.
	AnswerHeader Header

	call   *Call
	status int
}

// ReadAnswer reads a body of so many bytes from r, or up to its end if length is
// negative. The answer is read whole, so that a failure halfway is still a clean
// one. After an error, part of the body may be unread.
func (h *Hop) ReadAnswer(status int, r io.Reader, length int) error {
	c := h.call
	if h.status = status; status < http.StatusOK || status >= http.StatusMultipleChoices && status < http.StatusBadRequest {
		// A relayed redirect would lead the client around this proxy.
		return fmt.Errorf("the upstream answered %d, which is neither followed nor relayed", status)
	}
	if err := c.readAnswer(r, length); err != nil {
		return fmt.Errorf("reading the upstream's answer: %w", err)
	}
	return nil
}

func (c *Call) readAnswer(r io.Reader, length int) error {
	if length > c.maxAnswer() {
		return errLongerThan(c.maxAnswer())
	}
	// Unlike a client's, the upstream's length is taken at its word.
	if err := cmp.Or(c.afford(0), c.reserve(&c.response.sent, length)); err != nil {
		return err
	}
	return c.read(&c.response.sent, r, length, c.maxAnswer())
}

func (c *Call) maxAnswer() int { return max(c.opts.Decode.MaxBytes, openrtb.DefaultMaxBytes) }

// An upstream is the address of the auction core.
type upstream struct {
	scheme, host  string
	path, query   string // escaped
	authorization string
}

func newUpstream(rawURL string) (*upstream, error) {
	u, err := url.Parse(rawURL)
	if err == nil && u.Port() != "" {
		_, err = strconv.ParseUint(u.Port(), 10, 16)
	}
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(u.RawQuery, " ") {
		// The URL is not quoted, as it may hold a password.
		return nil, errors.New("the upstream must be a URL such as http://127.0.0.1:9000/auction")
	}
	up := &upstream{scheme: u.Scheme, host: u.Host, path: u.EscapedPath(), query: u.RawQuery}
	if u.User != nil {
		password, _ := u.User.Password()
		up.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password))
	}
	return up, nil
}

// target returns the upstream's path, or the client's if it has none, and the
// queries of both.
func (u *upstream) target(client string, stillCompressed bool) string {
	path, query, _ := strings.Cut(client, "?")
	if u.path != "" || !strings.HasPrefix(path, "/") {
		path = cmp.Or(u.path, "/")
	}
	if u.query == "" && query == "" {
		return path
	}
	var params []string
	if u.query != "" {
		params = append(params, u.query)
	}
	for param := range strings.SplitSeq(query, "&") {
		// With gzip=1, Prebid.js announces its compression.
		if param != "" && (param != "gzip=1" || stillCompressed) {
			params = append(params, param)
		}
	}
	if len(params) == 0 {
		return path
	}
	return path + "?" + strings.Join(params, "&")
}

// via names this tier in the Via field (RFC 9110, section 7.6.3).
const via = "1.1 rtbench"

// fillHop completes the request for the upstream.
func (t *Tier) fillHop(c *Call, format Format) {
	hop, h := &c.hop, &c.hop.Header
	hop.call, hop.Target = c, t.upstream.target(c.Target, t.shadow)
	h.addEndToEnd(&c.Header, func(name []byte) bool {
		switch string(name) {
		case acceptEncoding, "X-Forwarded-For":
			return true
		case "Authorization":
			return t.upstream.authorization != ""
		}
		return !t.shadow && (describesBytes(name) || string(name) == contentType)
	})
	if hop.Body = c.request.sent; !t.shadow {
		hop.Body = c.encoded
		h.add(contentType, format.mediaType(&c.Header))
	}
	h.add(acceptEncoding, "identity")
	h.add("Via", via)
	if t.upstream.authorization != "" {
		h.add("Authorization", t.upstream.authorization)
	}

	// Many servers read only one X-Forwarded-For field, so the addresses are joined.
	started := false
	addAddress := func(address []byte) {
		switch {
		case len(address) == 0:
		case started:
			h.extend([]byte(", "))
			h.extend(address)
		default:
			addField(h, "X-Forwarded-For", address)
			started = true
		}
	}
	for address := range c.Header.items("X-Forwarded-For") {
		addAddress(address)
	}
	addAddress([]byte(c.Peer))
}

// forward asks the upstream and ends the call.
func (t *Tier) forward(ctx context.Context, c *Call, send SendFunc) {
	res, hop, format := &c.Result, &c.hop, cmp.Or(t.format, c.format)
	t.fillHop(c, format)
	if err := c.afford(0); err != nil {
		c.refuseFor(err)
		return
	}
	c.settle()
	start := time.Now()
	err := send(ctx, hop)
	res.Upstream = max(time.Since(start), 1)
	if err != nil {
		res.end(hop.blame(ctx, err), err)
		return
	}
	if err := t.relay(c, format); err != nil {
		c.Answer.Body = nil
		res.end(OutcomeUpstreamError, fmt.Errorf("the upstream's answer: %w", err))
		if errors.Is(err, ErrOverBudget) {
			res.end(OutcomeShed, err)
		}
	}
}

// blame classifies the error of a SendFunc.
func (h *Hop) blame(ctx context.Context, err error) Outcome {
	switch {
	case errors.Is(err, ErrOverBudget):
		return OutcomeShed
	case errors.Is(ctx.Err(), context.Canceled), errors.Is(err, context.Canceled):
		return OutcomeCanceled
	case hasEnded(ctx, h.Deadline):
		return OutcomeUpstreamTimeout
	case h.status != 0:
		return OutcomeUpstreamError
	}
	return OutcomeUpstreamDown
}
