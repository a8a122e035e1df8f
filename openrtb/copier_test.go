package openrtb_test

import (
	"testing"

	"github.com/rtbench/rtbench/internal/jsontest"
	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

func TestCopierLeavesTheOriginalAlone(t *testing.T) {
	var c openrtb.Copier
	for _, data := range sample.Requests(10, 50) {
		original := mustParse(t, string(data))
		scribble(c.Request(original))
		for _, br := range []*openrtb.BidRequest{original, c.Request(c.Request(original))} {
			if out := mustEncode(t, br); !jsontest.Equivalent(out, data) {
				t.Fatalf("%s\nbecame\n%s", data, out)
			}
		}
	}
	if c.Request(nil) != nil {
		t.Error("the copy of nil is not nil")
	}
}

func TestCopierCopiesPartsOfItsLastCopy(t *testing.T) {
	var c openrtb.Copier
	original := mustParse(t, `{"cur":["A","B"],"bcat":["C"]}`)
	for range 5 {
		edited := *c.Request(original)
		edited.Cur = []string{"P", "Q", "R"}
		if got, want := string(mustEncode(t, c.Request(&edited))), `{"cur":["P","Q","R"],"bcat":["C"]}`; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestWarmCopierDoesNotAllocate(t *testing.T) {
	var requests []*openrtb.BidRequest
	for _, data := range sample.Requests(11, 100) {
		requests = append(requests, mustParse(t, string(data)))
	}
	var c openrtb.Copier
	copyAll := func() {
		for _, br := range requests {
			c.Request(br)
			c.Request(br)
		}
	}
	copyAll()
	if allocs := testing.AllocsPerRun(1, copyAll); allocs != 0 {
		t.Errorf("%v allocations, want 0", allocs)
	}
}
