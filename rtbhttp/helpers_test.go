package rtbhttp_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbhttp"
)

// request returns a valid request with more members, each led by a comma. Its
// tmax is long enough for any machine, unless the members hold another.
func request(members string) string {
	if !strings.Contains(members, `"tmax"`) {
		members += `,"tmax":9000`
	}
	return `{"id":"r1","imp":[{"id":"1","banner":{"w":300,"h":250}}]` + members + `}`
}

const answer = `{"id":"r1","seatbid":[{"bid":[{"id":"b1","impid":"1","price":1.5}]}]}`

func bidOnce(_ context.Context, req *openrtb.BidRequest) (*openrtb.BidResponse, error) {
	bid := openrtb.Bid{ID: "b1", ImpID: req.Imp[0].ID, Price: new(1.5)}
	return &openrtb.BidResponse{ID: req.ID, SeatBid: []openrtb.SeatBid{{Bid: []openrtb.Bid{bid}}}}, nil
}

// post serves one request; header holds names and values in turn.
func post(h http.Handler, body string, header ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		r.Header.Add(header[i], header[i+1])
	}
	return serve(h, r)
}

func serve(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

// observeInto returns options that store each result in res.
func observeInto(res *rtbhttp.Result) rtbhttp.Options {
	return rtbhttp.Options{Observe: func(_ *http.Request, r rtbhttp.Result) { *res = r }}
}

func newProxy(t testing.TB, config rtbhttp.ProxyConfig) http.Handler {
	t.Helper()
	h, err := rtbhttp.NewProxy(config)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func newServer(t *testing.T, h http.Handler) *httptest.Server {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// mockUpstream is the URL of an upstream that only a transportFunc reaches.
const mockUpstream = "http://core.invalid/auction"

func noContent() *http.Response {
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}
}

// forward returns what a proxy sends upstream for a request, if anything.
func forward(t *testing.T, config rtbhttp.ProxyConfig, body string) (sent string, res rtbhttp.Result) {
	t.Helper()
	config.Upstream, config.Options.Observe = mockUpstream, observeInto(&res).Observe
	config.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		text, err := io.ReadAll(r.Body)
		sent = string(text)
		return noContent(), err
	})
	post(newProxy(t, config), body)
	return sent, res
}

func compress(text string) string {
	var b bytes.Buffer
	zw := gzip.NewWriter(&b)
	_, _ = io.WriteString(zw, text)
	_ = zw.Close()
	return b.String()
}

// plainBody returns the body, decompressed if its header says so.
func plainBody(t *testing.T, w *httptest.ResponseRecorder) string {
	t.Helper()
	if w.Header().Get("Content-Encoding") != "gzip" {
		return w.Body.String()
	}
	zr, err := gzip.NewReader(bytes.NewReader(w.Body.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(zr)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func decodeObject(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return object
}

// wantJSON compares two objects, but for the named members.
func wantJSON(t *testing.T, got, want string, except ...string) {
	t.Helper()
	g, w := decodeObject(t, got), decodeObject(t, want)
	for _, key := range except {
		delete(g, key)
		delete(w, key)
	}
	if !reflect.DeepEqual(g, w) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantResult(t *testing.T, res rtbhttp.Result, outcome rtbhttp.Outcome, status int) {
	t.Helper()
	if res.Outcome != outcome || res.Status != status {
		t.Errorf("got %s, %d (%v); want %s, %d", res.Outcome, res.Status, res.Err, outcome, status)
	}
}
