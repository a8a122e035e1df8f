package rtbhttp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

func TestHandlerFailures(t *testing.T) {
	tests := []struct {
		name    string
		fail    func(context.Context, *openrtb.BidResponse) error
		outcome rtbhttp.Outcome
		status  int
		text    string
	}{
		{"error", func(context.Context, *openrtb.BidResponse) error {
			return errors.New("no model")
		}, rtbhttp.OutcomeInternalError, 500, "no model"},
		{"refusal", func(context.Context, *openrtb.BidResponse) error {
			return fmt.Errorf("%w: no site", rtbhttp.ErrInvalid)
		}, rtbhttp.OutcomeInvalid, 400, "no site"},
		{"timeout", func(ctx context.Context, _ *openrtb.BidResponse) error {
			<-ctx.Done()
			return ctx.Err()
		}, rtbhttp.OutcomeExpired, 204, "deadline"},
		{"panic", func(context.Context, *openrtb.BidResponse) error {
			panic("oops")
		}, rtbhttp.OutcomeInternalError, 500, "handler_test.go"},
		{"late panic", func(ctx context.Context, _ *openrtb.BidResponse) error {
			<-ctx.Done()
			panic("oops")
		}, rtbhttp.OutcomeInternalError, 500, "oops"},
		{"NaN", func(_ context.Context, resp *openrtb.BidResponse) error {
			resp.SeatBid[0].Bid[0].Price = new(math.NaN())
			return nil
		}, rtbhttp.OutcomeInternalError, 500, "seatbid[0].bid[0].price"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var res rtbhttp.Result
				w := post(rtbhttp.Handler(func(ctx context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error) {
					resp, _ := bidOnce(ctx, req)
					return resp, tt.fail(ctx, resp)
				}, observeInto(&res)), request(""))
				wantResult(t, res, tt.outcome, tt.status)
				if w.Code != tt.status || w.Body.Len() > 0 || !strings.Contains(fmt.Sprint(res.Err), tt.text) {
					t.Errorf("status %d, body %q, error %v", w.Code, w.Body, res.Err)
				}
			})
		})
	}
}

func TestHandlerSendsTheBestBidAtTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := post(rtbhttp.Handler(func(ctx context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error) {
			<-ctx.Done()
			return bidOnce(ctx, req)
		}, rtbhttp.Options{}), request(""))
		wantJSON(t, w.Body.String(), answer)
	})
}

func TestMiddlewarePassesThePlainBody(t *testing.T) {
	h := rtbhttp.Middleware(rtbhttp.Options{})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Content-Encoding") != "" || r.ContentLength != int64(len(request(""))) {
			t.Errorf("header %v, length %d", r.Header, r.ContentLength)
		}
		w.Header().Set("Content-Length", fmt.Sprint(r.ContentLength))
		w.WriteHeader(http.StatusAccepted)
		_, _ = io.CopyN(w, r.Body, 10)
		if err := http.NewResponseController(w).Flush(); err != nil {
			t.Error(err)
		}
		_, _ = io.Copy(w, r.Body)
	}))
	w := post(h, compress(request("")), "Content-Encoding", "gzip", "Accept-Encoding", "gzip")
	if w.Code != http.StatusAccepted || !w.Flushed || w.Header().Get("Content-Encoding") != "gzip" || w.Header().Get("Content-Length") != "" {
		t.Errorf("status %d, header %v, flushed %v", w.Code, w.Header(), w.Flushed)
	}
	if got := plainBody(t, w); got != request("") {
		t.Errorf("body %q", got)
	}
}

func TestMiddlewareTakesSilenceForNoBid(t *testing.T) {
	h := rtbhttp.Middleware(rtbhttp.Options{})(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	if w := post(h, request("")); w.Code != http.StatusNoContent {
		t.Errorf("status %d", w.Code)
	}
}

func TestMiddlewareObservesAndPassesOnAPanic(t *testing.T) {
	var res rtbhttp.Result
	defer func() {
		if v := recover(); v != "oops" || res.Outcome != rtbhttp.OutcomeInternalError {
			t.Errorf("recovered %v after %+v", v, res)
		}
	}()
	post(rtbhttp.Middleware(observeInto(&res))(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("oops") })), request(""))
}

type discardWriter struct{ header http.Header }

func (w discardWriter) Header() http.Header       { return w.header }
func (discardWriter) WriteHeader(int)             {}
func (discardWriter) Write(p []byte) (int, error) { return len(p), nil }

// BenchmarkServeHTTP leaves out the network and net/http's server.
func BenchmarkServeHTTP(b *testing.B) {
	requests := sample.Requests(1, 100)
	for _, bench := range []struct {
		name    string
		handler http.Handler
	}{
		{"handler", rtbhttp.Handler(bidOnce, rtbhttp.Options{})},
		{"middleware", rtbhttp.Middleware(rtbhttp.Options{})(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))},
		{"proxy", newProxy(b, rtbhttp.ProxyConfig{
			Upstream:  mockUpstream,
			Transport: transportFunc(func(*http.Request) (*http.Response, error) { return noContent(), nil }),
			Scorer:    constantScore(0),
		})},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.ReportAllocs()
			body, w := new(bytes.Reader), discardWriter{http.Header{}}
			r := httptest.NewRequest(http.MethodPost, "/", body)
			for i := 0; b.Loop(); i++ {
				body.Reset(requests[i%len(requests)])
				clear(w.header)
				bench.handler.ServeHTTP(w, r)
			}
		})
	}
}
