package exchange

import (
	"github.com/prebid/openrtb/v20/openrtb2"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// prebidFanOut copies only what it changes. It redacts and filters once for each
// request, and then makes a bidder's version from shallow copies in reused memory.
type prebidFanOut struct {
	encode   EncodeFunc
	scrubber *scrubber

	redacted, out openrtb2.BidRequest
	imps          []openrtb2.Imp
	user          openrtb2.User
	source        openrtb2.Source
	chain         openrtb2.SupplyChain
	nodes         []openrtb2.SupplyChainNode
	allowedEIDs   []openrtb2.EID
}

func newPrebidFanOut(encode EncodeFunc) FanOut {
	return (&prebidFanOut{encode: encode, scrubber: newScrubber()}).run
}

func (f *prebidFanOut) run(decoded any, send func(int, []byte)) error {
	req := decoded.(*openrtb2.BidRequest)
	f.redacted = *req
	f.scrubber.redact(&f.redacted)
	filteredExt := f.filterEIDs(req.User)
	source := valueOrZero(req.Source)
	extend := !chainIsInExt(source.Ext, req.Ext)

	for i := range bidders {
		b := &bidders[i]
		if f.out = *req; b.restricted {
			f.out = f.redacted
		}
		f.out.TMax = int64(b.tmax)
		f.imps = append(f.imps[:0], f.out.Imp...)
		for j := range f.imps {
			f.imps[j].BidFloor, f.imps[j].Ext = b.floor, b.params
		}
		if len(f.imps) > 0 {
			f.out.Imp = f.imps
		}
		f.user = valueOrZero(f.out.User)
		if f.out.User = &f.user; !b.restricted {
			if f.user.BuyerUID = b.buyerUID; b.someEIDs {
				f.user.EIDs, f.user.Ext = f.allowedEIDs, filteredExt
			}
		}
		if extend {
			f.extendChain(b)
		}
		body, err := f.encode(&f.out)
		if err != nil {
			return err
		}
		send(i, body)
	}
	return nil
}

var paid int8 = 1

func (f *prebidFanOut) extendChain(b *bidder) {
	f.source, f.chain = valueOrZero(f.out.Source), openrtb2.SupplyChain{Ver: "1.0"}
	if f.source.SChain != nil {
		f.chain = *f.source.SChain
	}
	f.nodes = append(append(f.nodes[:0], f.chain.Nodes...), openrtb2.SupplyChainNode{ASI: exchangeDomain, SID: b.sellerID, HP: &paid})
	f.out.Source, f.source.SChain, f.chain.Nodes = &f.source, &f.chain, f.nodes
}

// filterEIDs sets f.allowedEIDs, and returns the user's ext less the other EIDs.
// It borrows rtbench's editing of JSON text, which is far faster than decoding it.
func (f *prebidFanOut) filterEIDs(user *openrtb2.User) []byte {
	if f.allowedEIDs = f.allowedEIDs[:0]; user == nil {
		return nil
	}
	for _, eid := range user.EIDs {
		if allowedEID(eid.Source) {
			f.allowedEIDs = append(f.allowedEIDs, eid)
		}
	}
	return withoutItems(user.Ext, func(_ int, key, value []byte) []byte {
		if string(key) != "eids" {
			return value
		}
		return withoutItems(value, func(_ int, _, eid []byte) []byte {
			if source, _ := rawjson.Inside(rawjson.LookupFold(eid, "source")); !allowedEID(string(source)) {
				return nil
			}
			return eid
		})
	})
}

// withoutItems is rawjson.Rewrite that gives nil for text that it empties.
func withoutItems(text []byte, edit func(index int, key, value []byte) []byte) []byte {
	left := rawjson.Rewrite(text, edit)
	if len(left) < len(text) && rawjson.Empty(left) {
		return nil
	}
	return left
}

func valueOrZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
