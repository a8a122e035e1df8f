package sample

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func decode[T any](t *testing.T, doc []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(doc, &v); err != nil {
		t.Fatalf("%v in %s", err, doc)
	}
	return v
}

type bidResponse struct {
	ID      string
	SeatBid []struct {
		Bid []struct {
			ImpID, AdM string
			Price      float64
		}
	}
}

func TestBannerSize(t *testing.T) {
	decode[map[string]any](t, Banner())
	if n := len(Banner()); n < 780 || n > 820 {
		t.Errorf("the banner request has %d bytes, want about 800", n)
	}
}

func TestSeedFixesOutput(t *testing.T) {
	for _, corpus := range []func(uint64, int) [][]byte{Requests, PrettyRequests, Responses, LargeResponses} {
		if !reflect.DeepEqual(corpus(1, 20), corpus(1, 20)) {
			t.Error("one seed gave two corpora")
		}
		if reflect.DeepEqual(corpus(1, 20), corpus(2, 20)) {
			t.Error("two seeds gave one corpus")
		}
	}
}

func TestResponseAnswersRequest(t *testing.T) {
	type imp struct {
		ID       string
		BidFloor float64
	}
	g := New(1)
	for _, kind := range slices.Repeat(Kinds, 20) {
		reqText, respText := g.Auction(kind)
		req := decode[struct {
			ID  string
			Imp []imp
		}](t, reqText)
		resp := decode[bidResponse](t, respText)
		if resp.ID != req.ID {
			t.Errorf("%v: response %q answers request %q", kind, resp.ID, req.ID)
		}
		for _, bid := range resp.SeatBid[0].Bid {
			if !slices.ContainsFunc(req.Imp, func(i imp) bool { return i.ID == bid.ImpID && i.BidFloor <= bid.Price }) {
				t.Errorf("%v: bid of %v on %q fits none of %v", kind, bid.Price, bid.ImpID, req.Imp)
			}
		}
	}
}

func TestLargeMarkupSize(t *testing.T) {
	for _, doc := range LargeResponses(1, 50) {
		if n := len(decode[bidResponse](t, doc).SeatBid[0].Bid[0].AdM); n < 5_000 || n > 50_000 {
			t.Errorf("adm has %d bytes, want 5 to 50 KB", n)
		}
	}
}

func TestSendersDifferInSpellingAlone(t *testing.T) {
	const text = "<a href=\"/x?a&b\">\\ café 🎬\n\t\x01"
	doc := object{{"z", text}, {"absent", nil}, {"a", array{1, 2.5, true}}, {"m", object{}}, {"id", "1"}, {"tmax", 9}}
	want := map[string]any{"z": text, "a": []any{1.0, 2.5, true}, "m": map[string]any{}, "id": "1", "tmax": 9.0}
	spellings := map[string]bool{}
	for _, sender := range senders {
		out := sender.appendValue(nil, doc)
		if got := decode[map[string]any](t, out); !reflect.DeepEqual(got, want) {
			t.Errorf("%s decodes to %v, want %v", out, got, want)
		}
		if bytes.ContainsRune(out, '\n') {
			t.Errorf("%s is not one line", out)
		}
		spellings[string(out)] = true
	}
	if len(spellings) != len(senders) {
		t.Errorf("%d senders gave %d spellings", len(senders), len(spellings))
	}
}
