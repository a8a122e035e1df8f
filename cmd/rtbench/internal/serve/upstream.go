package serve

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/rtbench/rtbench/rtbhttp"
)

const (
	connectTimeout = 2 * time.Second

	// maxDials keeps an upstream that never answers a handshake from using up the
	// budget and the file descriptors.
	maxDials = 1024

	// What a connection to the upstream costs the budget.
	plainLinkSize  = 12 << 10
	secureLinkSize = 64 << 10

	// clientCheck is how often a request that waits for the upstream looks
	// whether its client is still there.
	clientCheck = 100 * time.Millisecond
)

// An upstream sends requests to the auction core, each at most once.
type upstream struct {
	host, address string
	tls           *tls.Config // nil for plain HTTP
	budget        *rtbhttp.Budget
	idle          linkPool
	dials         chan struct{} // one element for each connection that is being made
}

// newUpstream takes a URL that a tier has accepted.
func newUpstream(u *url.URL, budget *rtbhttp.Budget) *upstream {
	up := &upstream{host: u.Host, budget: budget, idle: linkPool{trusted: maxIdleTime}, dials: make(chan struct{}, maxDials)}
	port := "80"
	if u.Scheme == "https" {
		port, up.tls = "443", &tls.Config{ServerName: u.Hostname(), ClientSessionCache: tls.NewLRUClientSessionCache(0)}
	}
	up.address = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return up
}

// A link is one connection to the upstream.
type link struct {
	wire
	idleSince   time.Time // zero until it is first put in the pool
	inHandshake bool      // the upstream may still send the last messages of a TLS handshake

	// These belong to the request that is using it.
	deadline time.Time
	client   *probe
}

// send is a tier's SendFunc, for the client behind a probe.
func (u *upstream) send(hop *rtbhttp.Hop, client *probe) (err error) {
	now := time.Now()
	l := u.idle.take(now)
	if l == nil {
		if l, err = u.dial(hop.Deadline); err != nil {
			return err
		}
	}
	l.deadline, l.client, l.inHandshake = hop.Deadline, client, false
	reusable := false
	defer func() {
		if l.client = nil; reusable {
			u.idle.put(l)
		} else {
			l.close()
		}
	}()

	l.head = append(append(append(l.head, "POST "...), hop.Target...), " HTTP/1.1\r\n"...)
	l.addField("Host", u.host)
	l.addFields(&hop.Header)
	l.addLength(len(hop.Body))
	_ = l.conn.SetWriteDeadline(hop.Deadline) // a failure shows in the write
	_ = l.conn.SetReadDeadline(l.nextCheck(now))
	writeErr := l.write(hop.Body)

	// An upstream may answer and hang up before it has read the whole request.
	if _, err := l.in.Peek(1); err != nil {
		if !l.idleSince.IsZero() && !errors.Is(err, os.ErrDeadlineExceeded) && !errors.Is(err, context.Canceled) {
			u.idle.distrust(now.Sub(l.idleSince))
		}
		return cmp.Or(writeErr, err)
	}
	keepAlive, err := l.readAnswer(hop)
	reusable = keepAlive && err == nil && writeErr == nil && l.in.Buffered() == 0 && !l.widened()
	return err
}

func (l *link) nextCheck(now time.Time) time.Time {
	if check := now.Add(clientCheck); check.Before(l.deadline) {
		return check
	}
	return l.deadline
}

// Read fills the read buffer. It gives up at the deadline, or when the client has left.
func (l *link) Read(p []byte) (int, error) {
	for {
		n, err := l.conn.Read(p)
		if n > 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		now := time.Now()
		if !now.Before(l.deadline) {
			return 0, err
		}
		if l.client.state() == socketClosed {
			return 0, context.Canceled
		}
		_ = l.conn.SetReadDeadline(l.nextCheck(now))
	}
}

// readAnswer passes the final answer to hop, and skips the interim ones.
func (l *link) readAnswer(hop *rtbhttp.Hop) (keepAlive bool, err error) {
	head := answerHead{status: http.StatusContinue}
	for isInterim(head.status) {
		if head, err = l.readHeader(&hop.AnswerHeader); err != nil {
			return false, err
		}
	}
	if head.status == http.StatusNoContent {
		head.keepAlive = head.keepAlive && head.length != chunked && head.length <= 0 // or a body might follow all the same
		head.length = 0
	}
	return head.keepAlive, hop.ReadAnswer(head.status, l.body(head.length), head.length)
}

func isInterim(status int) bool {
	return status/100 == 1 && status != http.StatusSwitchingProtocols
}

// dial waits for a new connection until the deadline. One that comes later goes
// to the pool, or requests with a short tmax would never get a slow handshake done.
func (u *upstream) dial(deadline time.Time) (*link, error) {
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	select {
	case u.dials <- struct{}{}:
	case <-timeout.C:
		return nil, os.ErrDeadlineExceeded
	}

	type dialed struct {
		link *link
		err  error
	}
	done, gaveUp := make(chan dialed), make(chan struct{})
	go func() {
		l, err := u.connect()
		<-u.dials
		select {
		case done <- dialed{l, err}:
		case <-gaveUp:
			if err == nil {
				u.idle.put(l)
			}
		}
	}()
	select {
	case d := <-done:
		return d.link, d.err
	case <-timeout.C:
		close(gaveUp)
		return nil, os.ErrDeadlineExceeded
	}
}

func (u *upstream) connect() (*link, error) {
	size := plainLinkSize
	if u.tls != nil {
		size = secureLinkSize
	}
	if !u.budget.Take(size) {
		return nil, rtbhttp.ErrOverBudget
	}
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", u.address)
	if err != nil {
		u.budget.Return(size)
		return nil, err
	}
	l := &link{wire: wire{conn: speedUp(conn), probe: newProbe(conn), budget: u.budget, held: size}}
	l.in = bufio.NewReaderSize(l, readBufferSize)
	if u.tls != nil {
		secure := tls.Client(conn, u.tls)
		if err := secure.HandshakeContext(ctx); err != nil {
			l.close()
			return nil, err
		}
		l.conn, l.inHandshake = secure, true
	}
	return l, nil
}
