package rtbhttp_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

// An endpoint puts a bidder behind one of the package's three handlers.
type endpoint func(rtbhttp.BidFunc, rtbhttp.Options) http.Handler

// forEachEndpoint holds all three to the rules that they share.
func forEachEndpoint(t *testing.T, test func(*testing.T, endpoint)) {
	t.Run("handler", func(t *testing.T) { test(t, rtbhttp.Handler) })
	t.Run("middleware", func(t *testing.T) {
		test(t, func(bid rtbhttp.BidFunc, opts rtbhttp.Options) http.Handler {
			return rtbhttp.Middleware(opts)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				resp, _ := bid(r.Context(), rtbhttp.FromContext(r.Context()))
				_ = rtbhttp.WriteResponse(w, r, resp)
			}))
		})
	})
	t.Run("proxy", func(t *testing.T) {
		test(t, func(bid rtbhttp.BidFunc, opts rtbhttp.Options) http.Handler {
			core := rtbhttp.Handler(bid, rtbhttp.Options{DefaultTMax: time.Hour, MaxTMax: time.Hour})
			return newProxy(t, rtbhttp.ProxyConfig{
				Options:   opts,
				Upstream:  mockUpstream,
				Transport: transportFunc(func(r *http.Request) (*http.Response, error) { return serve(core, r).Result(), nil }),
			})
		})
	})
}

func TestBodies(t *testing.T) {
	const limit = 1000
	padded := func(size int) string { return fmt.Sprintf("%-*s", size, request("")) }
	zipped := compress(request(""))
	tests := []struct {
		name, body string
		header     []string
		outcome    rtbhttp.Outcome
		status     int
	}{
		{"plain", request(""), nil, rtbhttp.OutcomeOK, 200},
		{"gzip", zipped, []string{"Content-Encoding", "gzip"}, rtbhttp.OutcomeOK, 200},
		{"gzip as Prebid.js sends it", zipped, []string{"Content-Type", "text/plain"}, rtbhttp.OutcomeOK, 200},
		{"plain but labelled gzip", request(""), []string{"Content-Encoding", "GZIP"}, rtbhttp.OutcomeOK, 200},
		{"gzip in two members", compress(request("")[:9]) + compress(request("")[9:]), nil, rtbhttp.OutcomeOK, 200},
		{"at the limit", padded(limit), nil, rtbhttp.OutcomeOK, 200},
		{"at the limit once decompressed", compress(padded(limit)), nil, rtbhttp.OutcomeOK, 200},
		{"past the limit", padded(limit + 1), nil, rtbhttp.OutcomeTooLarge, 413},
		{"past the limit once decompressed", compress(padded(limit + 1)), nil, rtbhttp.OutcomeTooLarge, 413},
		{"empty", "", nil, rtbhttp.OutcomeMalformed, 400},
		{"not JSON", "{", nil, rtbhttp.OutcomeMalformed, 400},
		{"mistyped", request(`,"site":7`), nil, rtbhttp.OutcomeMalformed, 400},
		{"cut-off gzip", zipped[:len(zipped)-4], nil, rtbhttp.OutcomeMalformed, 400},
		{"gzip's magic alone", zipped[:2], nil, rtbhttp.OutcomeMalformed, 400},
		{"gzip twice", compress(zipped), nil, rtbhttp.OutcomeMalformed, 400},
		{"brotli", "\x1b\x03", []string{"Content-Encoding", "br"}, rtbhttp.OutcomeUnsupportedEncoding, 415},
		{"no impression", `{"id":"r1","imp":[]}`, nil, rtbhttp.OutcomeInvalid, 400},
		{"no ID", `{"imp":[{"id":"1","banner":{}}]}`, nil, rtbhttp.OutcomeInvalid, 400},
	}
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		var res rtbhttp.Result
		opts := observeInto(&res)
		opts.Decode.MaxBytes = limit
		h := build(bidOnce, opts)
		for _, tt := range tests {
			t.Run(tt.name, func(t *testing.T) {
				w := post(h, tt.body, tt.header...)
				wantResult(t, res, tt.outcome, tt.status)
				if w.Code != tt.status || w.Header().Get("x-openrtb-version") != "2.6" {
					t.Errorf("status %d, header %v", w.Code, w.Header())
				}
				if tt.status == http.StatusOK {
					wantJSON(t, w.Body.String(), answer)
					if got := w.Header().Get("Content-Type"); got != "application/json" {
						t.Errorf("Content-Type %q", got)
					}
				} else if w.Body.Len() > 0 || res.Err == nil {
					t.Errorf("a refusal has content %q and error %v", w.Body, res.Err)
				}
			})
		}
	})
}

func TestOnlyPost(t *testing.T) {
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		w := serve(build(bidOnce, rtbhttp.Options{}), httptest.NewRequest(http.MethodPut, "/", strings.NewReader(request(""))))
		if w.Code != http.StatusMethodNotAllowed || w.Header().Get("Allow") != "POST" {
			t.Errorf("status %d, header %v", w.Code, w.Header())
		}
	})
}

func TestDecodeOptions(t *testing.T) {
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		var res rtbhttp.Result
		opts := observeInto(&res)
		opts.Decode.MaxBytes = math.MaxInt
		post(build(bidOnce, opts), request(`,"at":"1"`))
		if res.Outcome != rtbhttp.OutcomeOK || res.Repairs != 1 {
			t.Errorf("got %+v, want one repair", res)
		}
		opts.Decode.Strict = true
		post(build(bidOnce, opts), request(`,"at":"1"`))
		wantResult(t, res, rtbhttp.OutcomeMalformed, 400)
	})
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func TestHugeBodiesCostLittleMemory(t *testing.T) {
	const limit = 512 << 10
	bomb := strings.Repeat(compress(strings.Repeat(" ", 1<<20)), 256)
	h := rtbhttp.Handler(bidOnce, rtbhttp.Options{Decode: openrtb.Options{MaxBytes: limit}})
	for name, body := range map[string]io.Reader{"gzip bomb": strings.NewReader(bomb), "no length": endlessSpaces{}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		w := serve(h, httptest.NewRequest(http.MethodPost, "/", body))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; w.Code != http.StatusRequestEntityTooLarge || used > 32*limit {
			t.Errorf("%s: status %d after allocating %d bytes", name, w.Code, used)
		}
	}
}

func TestSlowBody(t *testing.T) {
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		server := httptest.NewUnstartedServer(build(bidOnce, rtbhttp.Options{}))
		server.Config.ReadHeaderTimeout, server.Config.ReadTimeout = time.Minute, 50*time.Millisecond
		server.Start()
		defer server.Close()
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprint(conn, "POST / HTTP/1.1\r\nHost: bidder\r\nContent-Length: 100\r\n\r\n{")
		if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, " 408 ") {
			t.Errorf("got %q, %v", line, err)
		}
	})
}

func TestAnswerIsCompressedOnRequest(t *testing.T) {
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		h := build(bidOnce, rtbhttp.Options{})
		for accept, want := range map[string]bool{
			"": false, "br": false, "gzip;q=0": false, "gzip; q=0.000, *": false, "*;q=0": false,
			"gzip": true, "br, GZip;q=0.5": true, "*": true, "*;q=0, gzip;q=1.0": true,
		} {
			w := post(h, request(""), "Accept-Encoding", accept)
			if got := w.Header().Get("Content-Encoding") == "gzip"; got != want {
				t.Errorf("Accept-Encoding %q: compressed is %v", accept, got)
			}
			wantJSON(t, plainBody(t, w), answer)
		}
	})
}

func TestNoBid(t *testing.T) {
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		var res rtbhttp.Result
		respondWith := func(resp *openrtb.BidResponse) *httptest.ResponseRecorder {
			bid := func(context.Context, *openrtb.BidRequest) (*openrtb.BidResponse, error) { return resp, nil }
			return post(build(bid, observeInto(&res)), request(""), "Accept-Encoding", "gzip")
		}
		for _, resp := range []*openrtb.BidResponse{nil, {ID: "r1"}} {
			w := respondWith(resp)
			wantResult(t, res, rtbhttp.OutcomeNoBid, 204)
			if w.Code != http.StatusNoContent || w.Body.Len() > 0 || w.Header().Get("Content-Encoding") != "" {
				t.Errorf("status %d, header %v, body %q", w.Code, w.Header(), w.Body)
			}
		}
		w := respondWith(&openrtb.BidResponse{ID: "r1", NBR: new(openrtb.NoBidUnknownError)})
		wantJSON(t, plainBody(t, w), `{"id":"r1","nbr":0}`)
	})
}

func TestDeadline(t *testing.T) {
	const ms = time.Millisecond
	tests := []struct {
		tmax string
		opts rtbhttp.Options
		want time.Duration
	}{
		{"120", rtbhttp.Options{}, 120 * ms},
		{"120", rtbhttp.Options{Reserve: 20 * ms}, 100 * ms},
		{"null", rtbhttp.Options{}, time.Second},
		{"0", rtbhttp.Options{DefaultTMax: 300 * ms}, 300 * ms},
		{"null", rtbhttp.Options{MaxTMax: 50 * ms}, 50 * ms},
		{fmt.Sprint(math.MaxInt), rtbhttp.Options{}, 10 * time.Second},
		{"20", rtbhttp.Options{Reserve: 20 * ms}, 0},
	}
	forEachEndpoint(t, func(t *testing.T, build endpoint) {
		for _, tt := range tests {
			synctest.Test(t, func(t *testing.T) {
				var got time.Duration
				w := post(build(func(ctx context.Context, _ *openrtb.BidRequest) (*openrtb.BidResponse, error) {
					deadline, _ := ctx.Deadline()
					if got = time.Until(deadline); got <= 0 {
						t.Error("the bidder was called with no time left")
					}
					return nil, nil
				}, tt.opts), request(`,"tmax":`+tt.tmax))
				if got != tt.want || w.Code != http.StatusNoContent {
					t.Errorf("tmax %s, %+v: %v left and status %d, want %v", tt.tmax, tt.opts, got, w.Code, tt.want)
				}
			})
		}
	})
}

// A bidder must not pay for the command's YAML, metrics or flags.
func TestDependencies(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".").Output()
	if err != nil {
		t.Skipf("needs the go command: %v", err)
	}
	for module := range strings.FieldsSeq(string(out)) {
		switch module {
		case "github.com/rtbench/rtbench", "github.com/klauspost/compress", "golang.org/x/sys":
		default:
			t.Errorf("rtbhttp depends on %s", module)
		}
	}
}
