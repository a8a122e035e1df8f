package rtbhttp_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rtbench/rtbench/rtbhttp"
)

// pipedProxy reaches its upstream through a real transport and a connection in
// memory. reply is called for each request on that connection.
func pipedProxy(t *testing.T, reply func(n int, conn io.Writer)) http.Handler {
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go func() {
			defer far.Close()
			for n, in := 0, bufio.NewReader(far); ; n++ {
				r, err := http.ReadRequest(in)
				if err != nil {
					return
				}
				_, _ = io.Copy(io.Discard, r.Body)
				reply(n, far)
			}
		}()
		return near, nil
	}}
	t.Cleanup(transport.CloseIdleConnections)
	return newProxy(t, rtbhttp.ProxyConfig{Upstream: mockUpstream, Transport: transport})
}

func TestEndOfOneRequestSparesTheNextOnItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		proxy := pipedProxy(t, func(n int, conn io.Writer) {
			time.Sleep(time.Duration(n) * time.Second)
			_, _ = io.WriteString(conn, "HTTP/1.1 204 No Content\r\n\r\n")
		})

		// The first client leaves just as its connection has passed to the second.
		var second sync.WaitGroup
		ctx, leave := context.WithCancel(t.Context())
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{PutIdleConn: func(error) {
			second.Go(func() {
				if w := post(proxy, request("")); w.Code != http.StatusNoContent {
					t.Errorf("the second request got %d", w.Code)
				}
			})
			synctest.Wait()
			leave()
			synctest.Wait()
		}})
		serve(proxy, httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(request(""))))
		second.Wait()
		time.Sleep(time.Second) // for the upstream to end
	})
}

func TestAnswerThatStallsTimesOut(t *testing.T) {
	for start, within := range map[string]time.Duration{
		"":                    100 * time.Millisecond,
		"HTTP/1.1 200 OK\r\n": 150 * time.Millisecond,
		"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{": 100 * time.Millisecond,
	} {
		synctest.Test(t, func(t *testing.T) {
			proxy := pipedProxy(t, func(_ int, conn io.Writer) { _, _ = io.WriteString(conn, start) })
			began := time.Now()
			if w := post(proxy, request(`,"tmax":100`)); w.Code != http.StatusGatewayTimeout || time.Since(began) != within {
				t.Errorf("after %q: got %d in %v", start, w.Code, time.Since(began))
			}
		})
	}
}
