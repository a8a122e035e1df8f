package rtbhttp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

// These tests leave readers behind that outlive their request, and then serve
// more requests. If memory is reused, a reader finds another request's mark in
// it, and the race detector sees the write.

// marked returns a request that repeats n in its strings, numbers and ext.
func marked(n, tmax int) string {
	return fmt.Sprintf(`{"id":"%06[1]d","tmax":%[2]d,"imp":[{"id":"%06[1]d","banner":{"w":%[1]d,"h":1}}],"ext":{"n":"%06[1]d"}}`, n, tmax)
}

func marks(req *openrtb.BidRequest) string {
	if len(req.Imp) == 0 {
		return "cleared"
	}
	return fmt.Sprint(req.ID, req.Imp[0].ID, req.Imp[0].GetBanner().GetW(), string(req.Ext))
}

type stragglers struct {
	t    *testing.T
	stop chan struct{}
	wg   sync.WaitGroup
}

func newStragglers(t *testing.T) *stragglers { return &stragglers{t: t, stop: make(chan struct{})} }

// watch reads req on another goroutine, now and again at the end.
func (s *stragglers) watch(req *openrtb.BidRequest) {
	want := marks(req)
	s.wg.Go(func() {
		early := marks(req)
		<-s.stop
		if late := marks(req); early != want || late != want {
			s.t.Errorf("request %s became %s, then %s", want, early, late)
		}
	})
}

func (s *stragglers) finish() {
	close(s.stop)
	s.wg.Wait()
}

// giveUp fails in one of the ways that leave goroutines behind.
func giveUp(ctx context.Context, req *openrtb.BidRequest) error {
	switch req.Imp[0].GetBanner().GetW() % 4 {
	case 0:
		return errors.New("a lookup failed")
	case 1:
		panic("oops")
	case 2:
		<-ctx.Done()
		return ctx.Err()
	}
	<-ctx.Done()
	return nil
}

func TestAbandonedReadersKeepTheirRequest(t *testing.T) {
	quiet := observeInto(new(rtbhttp.Result))
	for name, build := range map[string]func(*stragglers) http.Handler{
		"bidder": func(s *stragglers) http.Handler {
			return rtbhttp.Handler(func(ctx context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error) {
				s.watch(req)
				return nil, giveUp(ctx, req)
			}, quiet)
		},
		"scorer": func(s *stragglers) http.Handler {
			return newProxy(s.t, rtbhttp.ProxyConfig{Scorer: rtbhttp.ScorerFunc(func(ctx context.Context, req *openrtb.BidRequest) (float64, error) {
				s.watch(req)
				return 0, giveUp(ctx, req)
			})})
		},
		"handler behind a TimeoutHandler": func(s *stragglers) http.Handler {
			slow := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				req := rtbhttp.FromContext(r.Context())
				s.watch(req)
				<-s.stop
				if text, _ := io.ReadAll(r.Body); string(text) != marked(req.Imp[0].GetBanner().GetW(), 100) {
					s.t.Errorf("request %s has the body %s", req.ID, text)
				}
			})
			return rtbhttp.Middleware(quiet)(http.TimeoutHandler(slow, time.Millisecond, ""))
		},
		"transport": func(s *stragglers) http.Handler {
			return newProxy(s.t, rtbhttp.ProxyConfig{Upstream: mockUpstream, Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
				s.wg.Go(func() {
					<-s.stop
					text, _ := io.ReadAll(r.Body)
					if id := r.Header.Get("Mark"); strings.Count(string(text), `"`+id+`"`) != 3 {
						s.t.Errorf("request %s has the body %s", id, text)
					}
				})
				if strings.HasSuffix(r.Header.Get("Mark"), "0") {
					<-r.Context().Done()
					return nil, r.Context().Err()
				}
				return noContent(), nil // an upstream may answer before it has read
			})})
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newStragglers(t)
				h := build(s)
				for n := range 100 {
					post(h, marked(n, 100), "Mark", fmt.Sprintf("%06d", n))
				}
				s.finish()
			})
		})
	}
}

// Over real connections, through a proxy to a bidder: a third of the clients
// hang up, a third time out, and the rest must get their own answer.
func TestDroppedClientsAndTimeoutsUnderLoad(t *testing.T) {
	const (
		answered = iota
		dropped
		timedOut
		kinds

		clients, each = 6, 30
	)
	s := newStragglers(t)
	var arrived [clients * each]chan struct{}
	for n := range arrived {
		arrived[n] = make(chan struct{})
	}
	core := httptest.NewServer(rtbhttp.Handler(func(ctx context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error) {
		n := req.Imp[0].GetBanner().GetW()
		if n%kinds == answered {
			return &openrtb.BidResponse{ID: req.ID, Ext: req.Ext}, nil
		}
		s.watch(req)
		close(arrived[n])
		<-ctx.Done()
		return nil, nil
	}, rtbhttp.Options{}))
	front := httptest.NewServer(newProxy(t, rtbhttp.ProxyConfig{Upstream: core.URL}))

	exchange := func(n, tmax int) (int, string) {
		resp, err := front.Client().Post(front.URL, "text/plain", strings.NewReader(compress(marked(n, tmax))))
		if err != nil {
			return 0, err.Error()
		}
		defer resp.Body.Close()
		text, _ := io.ReadAll(resp.Body)
		return resp.StatusCode, string(text)
	}
	hangUp := func(n int) {
		conn, err := net.Dial("tcp", front.Listener.Addr().String())
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		body := marked(n, 9000)
		fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: front\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
		select {
		case <-arrived[n]:
		case <-time.After(10 * time.Second):
			t.Errorf("request %d never reached the bidder", n)
		}
	}

	var wg sync.WaitGroup
	for client := range clients {
		wg.Go(func() {
			for n := client * each; n < (client+1)*each; n++ {
				switch n % kinds {
				case answered:
					want := fmt.Sprintf(`{"id":"%06[1]d","ext":{"n":"%06[1]d"}}`, n)
					if status, text := exchange(n, 9000); status != http.StatusOK || text != want {
						t.Errorf("got %d %s, want %s", status, text, want)
					}
				case dropped:
					hangUp(n)
				case timedOut:
					if status, text := exchange(n, 5); status != http.StatusNoContent && status != http.StatusGatewayTimeout {
						t.Errorf("request %d: got %d %s", n, status, text)
					}
				}
			}
		})
	}
	wg.Wait()
	front.Close()
	core.Close()
	s.finish()
}
