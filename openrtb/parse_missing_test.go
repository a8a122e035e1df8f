package openrtb

import (
	"testing"
)

func TestAbsenceDoesNotTravelWithAString(t *testing.T) {
	sources := []*BidRequest{requestToValidate(t, `{"imp":[{}]}`), requestToValidate(t, `{"id":null,"imp":[{"id":null}]}`)}
	wire, err := sources[0].AppendProto(nil)
	if err != nil {
		t.Fatal(err)
	}
	fromWire, err := ParseProto(wire)
	if err != nil {
		t.Fatal(err)
	}
	for i, req := range append(sources, fromWire, sources[0].Clone()) {
		if got, err := req.AppendJSON(nil); err != nil || string(got) != `{"imp":[{}]}` {
			t.Errorf("request %d: got %s, %v", i, got, err)
		}
		const want = `{"id":"","seatbid":[{"bid":[{"id":"","impid":""}]}]}`
		resp := &BidResponse{ID: req.ID, SeatBid: []SeatBid{{Bid: []Bid{{ID: req.ID, ImpID: req.Imp[0].ID}}}}}
		if got, err := resp.AppendJSON(nil); err != nil || string(got) != want {
			t.Errorf("response %d: got %s, %v", i, got, err)
		}
		if wire, err = resp.AppendProto(nil); err == nil {
			resp, err = ParseResponseProto(wire)
		}
		if got, _ := resp.AppendJSON(nil); err != nil || string(got) != want {
			t.Errorf("response %d through protobuf: got %s, %v", i, got, err)
		}
	}
}
