package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// startBidder returns the arguments that replay at a bidder, and the bodies that it has had.
func startBidder(t *testing.T, answer string) (replay func(...string) []string, received func() []string) {
	var mu sync.Mutex
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		bodies = append(bodies, string(body))
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	replay = func(args ...string) []string {
		return slices.Concat([]string{"replay", "--target", server.URL, "--rate", "10000", "--timeout", "1m"}, args)
	}
	return replay, func() (got []string) {
		mu.Lock()
		defer mu.Unlock()
		got, bodies = bodies, nil
		return got
	}
}

func TestReplaySendsALogOnceOrUpToItsBound(t *testing.T) {
	replay, received := startBidder(t, "")
	log := personalRequest + "\n" + goodResponse + "\n"
	for _, c := range []struct {
		log   string
		flags []string
		want  int
	}{{log, nil, 1}, {log, []string{"--count", "5"}, 5}, {strings.Repeat(log, 3*readAhead), []string{"--count", "2"}, 2}} {
		runOn(t, c.log, replay(append(c.flags, "--redact", "-")...)...).expect(t, exitOK, "100.00%  no bid", "")
		if got := received(); len(got) != c.want || strings.Contains(got[0], "secret") || !strings.Contains(got[0], `"test":1`) {
			t.Errorf("%q: got %q", c.flags, got)
		}
	}
}

func TestReplayMakesUpTraffic(t *testing.T) {
	replay, received := startBidder(t, "")
	runOn(t, "", replay("--count", "4", "--where", "app != nil", "--format", "json")...).expect(t, exitOK, `"no_bid":4`, "made-up")
	if got := received(); len(got) != 4 || slices.ContainsFunc(got, func(body string) bool { return !strings.Contains(body, `"app":`) }) {
		t.Errorf("got %q", got)
	}
}

func TestReplayThresholdsSetTheStatus(t *testing.T) {
	replay, _ := startBidder(t, strings.Replace(goodResponse, `"r"`, `"<script>"`, 1))
	runOn(t, goodRequest, replay("-", "--min-bid-rate", "100%")...).expect(t, exitOK, "response-id", "")
	runOn(t, goodRequest, replay("-", "--max-invalid", "0", "--rule", "response-id=warning")...).expect(t, exitOK, "ok  --max-invalid", "")
	r := runOn(t, goodRequest, replay("-", "--max-invalid", "0", "--format", "html")...)
	if r.expect(t, exitBadInput, "response-id", "broken threshold --max-invalid 0%: found 100%"); strings.Contains(r.stdout, "<script>") {
		t.Error("the bidder's text became markup")
	}
}

func TestMisuseOfReplay(t *testing.T) {
	replay, received := startBidder(t, "")
	runOn(t, "", "replay").expect(t, exitTrouble, "", `"target" not set`)
	runOn(t, "", replay("--rate", "0")...).expect(t, exitTrouble, "", "must be positive")
	runOn(t, "", replay("--count", "0")...).expect(t, exitTrouble, "", "must be positive")
	runOn(t, goodResponse, replay("-")...).expect(t, exitTrouble, "", "no request to send")
	if got := received(); got != nil {
		t.Errorf("got %q", got)
	}
}
