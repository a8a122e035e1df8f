package rtbhttp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http/httptrace"
	"net/textproto"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A tap watches one round trip on the connection itself, to make up for two gaps
// in net/http.
//
// If an answer's Connection field holds "close", net/http deletes the whole
// field, and with it the names of the other fields that must not be relayed. The
// tap records the bytes that were read, so that those names can be recovered.
//
// And net/http uses an idle connection even as the upstream closes it, which
// loses the request. The tap refuses the first write on a connection that has
// idled for too long. As nothing was sent, net/http safely takes another.
type tap struct {
	limit *idleLimit

	mu      sync.Mutex
	idle    time.Duration // of the connection, before this round trip
	text    []byte
	stopped bool
}

// A tappedConn reports to the tap of its current user.
type tappedConn struct {
	net.Conn
	tap   atomic.Pointer[tap]
	stale atomic.Bool
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func tapped(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if secure, ok := conn.(*tls.Conn); err != nil || ok && secure.ConnectionState().NegotiatedProtocol == "h2" {
			return conn, err // HTTP/2 has neither gap
		}
		return &tappedConn{Conn: conn}, nil
	}
}

func (c *tappedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if t := c.tap.Load(); t != nil {
		t.record(p[:n])
	}
	return n, err
}

var errStale = errors.New("the connection has been idle for too long")

func (c *tappedConn) Write(p []byte) (int, error) {
	if c.stale.Load() {
		return 0, errStale
	}
	return c.Conn.Write(p)
}

func (t *tap) start(info httptrace.GotConnInfo) {
	conn, ok := info.Conn.(*tappedConn)
	if !ok {
		return
	}
	conn.tap.Store(t)
	conn.stale.Store(info.Reused && t.limit.forbids(info.IdleTime))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.idle = info.IdleTime
}

func (t *tap) record(p []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stopped && len(t.text) < maxAnswerHeader {
		t.text = append(t.text, p...)
	}
}

// stop returns the start of the answer, and how long its connection had idled.
func (t *tap) stop() (text []byte, idle time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	text, t.text, t.stopped = t.text, nil, true
	return text, t.idle
}

// An idleLimit is how long a connection may idle before it is no longer used. It
// is learnt from a lost request, and expires, as that loss may have had another cause.
type idleLimit struct{ current atomic.Pointer[learntLimit] }

type learntLimit struct {
	idle    time.Duration
	expires time.Time
}

// learn notes that a request was lost on a connection that had idled for so long.
func (l *idleLimit) learn(idle time.Duration) {
	const (
		shortest = time.Millisecond // below it, a limit would end nearly all reuse
		lifetime = 10 * time.Second
	)
	if idle >= shortest {
		l.current.Store(&learntLimit{idle / 2, time.Now().Add(lifetime)})
	}
}

func (l *idleLimit) forbids(idle time.Duration) bool {
	limit := l.current.Load()
	return limit != nil && idle > limit.idle && time.Now().Before(limit.expires)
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
