package serve

import (
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestClientsThatDoNotReadHoldNoPlace(t *testing.T) {
	core := startCore(t, func(m message) string {
		if m.header.Get("X-Large") != "" {
			return answering(strings.Repeat(" ", 3<<20))
		}
		return noBid
	})
	in := start(t, func(c *Config) { c.Upstream, c.MaxInFlight, c.MaxMemory = core.url, 1, 16<<20 })
	f := in.front()

	// Two such answers fit in the half of the budget that large ones may have.
	var stalled []*session
	for _, want := range []string{"200", "200", "503"} {
		s := f.dial()
		_ = s.Conn.(*net.TCPConn).SetReadBuffer(4 << 10)
		if line, _ := s.send(posting(request, "X-Large: 1")).in.ReadString('\n'); !strings.Contains(line, want) {
			t.Fatalf("got %q, want %s", line, want)
		}
		stalled = append(stalled, s)
	}
	f.ask(posting(request)).want(t, 204, "")

	for _, s := range stalled {
		s.Close()
	}
	in.await("the memory to return", func() bool { return in.budget.Used() == plainLinkSize })
}

func TestConnectionsAreCapped(t *testing.T) {
	url, release := heldUpstream(t)
	in := start(t, func(c *Config) { c.Upstream, c.MaxConnections = url, 2 })
	f := in.front()
	first, second := f.dial().send(posting(request)), f.dial().send(posting(request))
	in.wantMetrics(`requests_in_flight 2`, `connections 2`)
	f.ask(posting(request)).want(t, 503, "shed")
	in.wantMetrics(`connections_shed_total 1`)
	release()
	first.answer().want(t, 204, "")
	second.answer().want(t, 204, "")

	// Once they have idled for a while, a new client takes the place of one.
	in.await("both to idle", func() bool {
		idle := 0
		in.clients.each(func(c *client) {
			if c.phase.Load() == phaseIdle {
				c.since.Add(-int64(time.Minute))
				idle++
			}
		})
		return idle == 2
	})
	f.ask(posting(request)).want(t, 204, "")
}

func TestClosedIdleConnectionIsNotUsed(t *testing.T) {
	core := startCore(t, always(noBid+hangUp))
	in := start(t, func(c *Config) { c.Upstream = core.url })
	pool := &in.upstream.idle
	for range 20 {
		in.front().ask(posting(request)).want(t, 204, "")
		core.last(t)
		in.await("the upstream to close", func() bool {
			pool.mu.Lock()
			defer pool.mu.Unlock()
			return len(pool.links) == 0 || !pool.links[0].isOpen()
		})
	}
}

func TestPoolLearnsTheUpstreamsIdleTime(t *testing.T) {
	const ms = time.Millisecond
	core := startCore(t, always(noBid))
	up := start(t, func(c *Config) { c.Upstream = core.url }).upstream
	pool := linkPool{trusted: maxIdleTime}
	defer pool.close()
	lends := func(idle time.Duration) bool {
		l, err := up.connect()
		if err != nil {
			t.Fatal(err)
		}
		pool.put(l)
		if pool.take(l.idleSince.Add(idle)) == nil {
			return false
		}
		l.close()
		return true
	}

	if !lends(20*time.Second) || lends(time.Minute) {
		t.Error("at first, the pool should trust a connection for maxIdleTime")
	}
	pool.distrust(10 * time.Second)
	if !lends(4900*ms) || lends(5100*ms) {
		t.Error("after a closing at 10 s, the pool should trust a connection for 5 s")
	}
	pool.take(time.Now().Add(20 * time.Second)) // finds the witness open
	if !lends(9 * time.Second) {
		t.Error("the witness should have restored the pool's trust")
	}
}

func TestUpstreamOverTLS(t *testing.T) {
	peers := make(chan string, 3)
	core := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peers <- r.RemoteAddr
		time.Sleep(clientCheck + clientCheck/2) // so that a read times out and goes on
		_, _ = io.WriteString(w, oneBid)
	}))
	core.Config.ErrorLog = log.New(io.Discard, "", 0)
	core.StartTLS()
	defer core.Close()

	in := start(t, func(c *Config) { c.Upstream = core.URL })
	in.front().ask(posting(request)).want(t, 502, "upstream_down")
	if !strings.Contains(in.logged(), "certificate") {
		t.Errorf("logged %s", in.logged())
	}

	config := testConfig()
	config.Upstream = core.URL
	in = startWith(t, config, func(s *Server) {
		s.upstream.tls.RootCAs = x509.NewCertPool()
		s.upstream.tls.RootCAs.AddCert(core.Certificate())
	})
	for range 2 {
		if got := in.post(request); got.body != oneBid {
			t.Fatalf("got %+v", got)
		}
	}
	if first, second := <-peers, <-peers; first != second {
		t.Error("the connection was not reused")
	}
}
