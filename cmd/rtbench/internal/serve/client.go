package serve

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rtbench/rtbench/rtbhttp"
)

const (
	// clientSize is what a connection costs the budget: its buffers and its goroutine's stack.
	clientSize = 24 << 10

	lingerTime = 500 * time.Millisecond
)

// What a client's connection is doing. Only its own goroutine changes this,
// except that any goroutine may turn idle into closed.
const (
	phaseIdle     int32 = iota // between requests
	phaseTransfer              // waiting for the client to send a request or take an answer
	phaseServe
	phaseClosed
)

// A client is one connection on the traffic address.
type client struct {
	wire
	server *Server
	peer   string
	send   rtbhttp.SendFunc

	phase atomic.Int32
	since atomic.Int64 // when the phase began, as a time since the server's start

	readBy, armed     time.Time // the read deadline that holds, and the one that the socket has
	owesContinue      bool      // the client waits for "100 Continue" before it sends the body
	rawTarget, target string    // of the last request, which the next one mostly repeats
}

func newClient(s *Server, conn net.Conn) *client {
	c := &client{server: s, wire: wire{conn: speedUp(conn), probe: newProbe(conn), budget: s.budget, held: clientSize}}
	c.in = bufio.NewReaderSize(c, readBufferSize)
	c.peer, _, _ = net.SplitHostPort(conn.RemoteAddr().String())
	c.send = func(_ context.Context, hop *rtbhttp.Hop) error { return s.upstream.send(hop, c.probe) }
	c.enter(phaseIdle, time.Now())
	return c
}

// Read fills the read buffer. It sets the socket's deadline only now, as most
// requests arrive whole and need no second read.
func (c *client) Read(p []byte) (int, error) {
	if !c.armed.Equal(c.readBy) {
		c.armed = c.readBy
		_ = c.conn.SetReadDeadline(c.readBy) // a failure shows in the read
	}
	if c.owesContinue {
		c.owesContinue = false
		_ = c.conn.SetWriteDeadline(c.readBy)
		if _, err := io.WriteString(c.conn, "HTTP/1.1 100 Continue\r\n\r\n"); err != nil {
			return 0, err
		}
	}
	return c.conn.Read(p)
}

func (c *client) enter(phase int32, now time.Time) {
	c.since.Store(int64(now.Sub(c.server.started)))
	c.phase.Store(phase)
}

// run serves requests until the connection ends.
func (c *client) run() {
	config := &c.server.config
	for wait, again := config.ReadTimeout, true; again; wait = config.IdleTimeout {
		now := time.Now()
		c.enter(phaseIdle, now)
		c.readBy = now.Add(wait)
		if c.awaitMessage() != nil || !c.phase.CompareAndSwap(phaseIdle, phaseTransfer) {
			return
		}
		now = time.Now()
		c.enter(phaseTransfer, now)
		c.readBy = now.Add(config.ReadTimeout)
		again = c.serveRequest()
	}
}

// serveRequest reports whether the connection can take another request.
func (c *client) serveRequest() bool {
	s := c.server
	header, err := c.awaitHeader()
	if err != nil {
		c.refuseHeader(err)
		return false
	}
	setup := s.setup.Load()
	call := setup.tier.NewCall()
	defer call.Release()
	head, err := c.readHeader(header, call)
	if err != nil {
		c.refuseHeader(err)
		return false
	}
	call.Peer = c.peer
	c.owesContinue = !head.old && strings.EqualFold(call.Header.Get("Expect"), "100-continue")
	wholeBody := call.ReadBody(c.body(head.length), head.length)
	c.owesContinue = false

	// A request counts as in flight only from here until its answer is ready, so
	// a client that is slow to send or to read takes no place from the others.
	c.phase.Store(phaseServe)
	c.serve(setup.tier, call)

	// While draining, clients retire their connections one by one, after an
	// answer. Closing an idle one from here would race with its next request.
	mayFollow := head.keepAlive || !wholeBody || c.in.Buffered() > 0 // whether the client may send more
	head.keepAlive = head.keepAlive && wholeBody && !c.widened() && !s.draining.Load()
	if call.Result.Outcome == rtbhttp.OutcomeShed && c.in.Buffered() > 0 {
		head.keepAlive = false // which also sheds the requests that are queued behind this one
	}
	s.observe(setup, call)
	if err := c.answer(call.Result.Status, &call.Answer, head); err != nil {
		return false
	}
	if !head.keepAlive && mayFollow {
		c.linger()
	}
	return head.keepAlive
}

var errTooManyInFlight = errors.New("too many requests are in flight")

func (c *client) serve(tier *rtbhttp.Tier, call *rtbhttp.Call) {
	s := c.server
	defer func() {
		if recover() != nil { // the panic's value may quote the request, so only the stack is logged
			s.failures.report("panic", "a request caused a panic", "stack", string(debug.Stack()))
			call.Answer = ownAnswer(rtbhttp.OutcomeInternalError)
			call.Result = rtbhttp.Result{}
			call.Refuse(rtbhttp.OutcomeInternalError, nil)
		}
	}()
	if s.enter() {
		defer s.inFlight.Add(-1)
	} else {
		call.Refuse(rtbhttp.OutcomeShed, errTooManyInFlight)
	}
	tier.Serve(context.Background(), call, c.send)
}

// setTarget gives call the path and the query of a request line's target.
func (c *client) setTarget(call *rtbhttp.Call, raw []byte) error {
	const maxKeptTarget = 512
	if string(raw) == c.rawTarget {
		call.Target = c.target
		return nil
	}
	u, err := url.ParseRequestURI(string(raw))
	if err != nil {
		return err
	}
	if call.Target = u.RequestURI(); len(raw) <= maxKeptTarget {
		c.rawTarget, c.target = string(raw), call.Target
	}
	return nil
}

// refuseHeader answers what is not even an HTTP request, if anyone still listens.
func (c *client) refuseHeader(err error) {
	outcome, status := rtbhttp.OutcomeMalformed, http.StatusBadRequest
	switch _, broken := errors.AsType[*net.OpError](err); {
	case errors.Is(err, errHeaderTooLarge):
		outcome, status = rtbhttp.OutcomeTooLarge, http.StatusRequestHeaderFieldsTooLarge
	case errors.Is(err, rtbhttp.ErrOverBudget):
		outcome, status = rtbhttp.OutcomeShed, http.StatusServiceUnavailable
	case broken, errors.Is(err, io.EOF): // a timeout is among them
		return
	}
	c.refuse(outcome, status)
}

// refuse answers in the server's own name. The caller closes the connection.
func (c *client) refuse(outcome rtbhttp.Outcome, status int) {
	c.server.metrics.requests[outcome].Inc()
	answer := ownAnswer(outcome)
	if c.answer(status, &answer, requestHead{}) == nil {
		c.linger()
	}
}

func ownAnswer(outcome rtbhttp.Outcome) (answer rtbhttp.Message) {
	answer.Header.Add([]byte("X-Openrtb-Version"), []byte("2.6"))
	answer.Header.Add([]byte("X-Rtbench-Outcome"), []byte(outcome))
	return answer
}

func (c *client) answer(status int, answer *rtbhttp.Message, request requestHead) error {
	now := time.Now()
	c.enter(phaseTransfer, now)
	c.head = strconv.AppendInt(append(c.head, "HTTP/1.1 "...), int64(status), 10)
	c.head = append(append(append(c.head, ' '), http.StatusText(status)...), "\r\n"...)
	c.addFields(&answer.Header)
	if !hasDate(&answer.Header) {
		c.addField("Date", httpDate(now))
	}
	body := answer.Body
	if status != http.StatusNoContent {
		c.addLength(len(body))
	}
	if request.wantsNoBody || status == http.StatusNoContent {
		body = nil
	}
	if !request.keepAlive {
		c.addField("Connection", "close")
	} else if request.old {
		c.addField("Connection", "keep-alive")
	}
	_ = c.conn.SetWriteDeadline(now.Add(c.server.writeTimeout)) // a failure shows in the write
	return c.write(body)
}

// linger reads on for a moment after the last answer. Closing a socket that has
// unread bytes resets it, and the client may then lose that answer.
func (c *client) linger() {
	if tcp, ok := c.conn.(interface{ CloseWrite() error }); ok && tcp.CloseWrite() == nil {
		c.readBy = time.Now().Add(lingerTime)
		_, _ = c.in.Discard(math.MaxInt32)
	}
}

func hasDate(h *rtbhttp.Header) bool {
	for name := range h.All() {
		if string(name) == "Date" {
			return true
		}
	}
	return false
}

type formattedDate struct {
	second int64
	text   string
}

var lastDate atomic.Pointer[formattedDate]

// httpDate formats the time once a second.
func httpDate(now time.Time) string {
	date := lastDate.Load()
	if date == nil || date.second != now.Unix() {
		date = &formattedDate{now.Unix(), now.UTC().Format(http.TimeFormat)}
		lastDate.Store(date)
	}
	return date.text
}
