package exchange

import "github.com/rtbench/rtbench/openrtb"

// rtbenchFanOut keeps the variants and bodies from one request to the next.
type rtbenchFanOut struct {
	variants [Bidders]openrtb.Variant
	nodes    [Bidders]openrtb.SupplyChainNode
	bodies   [][]byte
}

// newRtbenchFanOut needs no encoder, since openrtb.FanOut is one.
func newRtbenchFanOut(EncodeFunc) FanOut {
	f := new(rtbenchFanOut)
	for i, b := range bidders {
		v := &f.variants[i]
		v.TMax, v.BuyerUID = b.tmax, b.buyerUID
		f.nodes[i] = openrtb.SupplyChainNode{ASI: exchangeDomain, SID: b.sellerID, HP: new(1)}
		if b.restricted {
			v.Policy = policy
		}
		if b.someEIDs {
			v.KeepEID = allowedEID
		}
	}
	return f.run
}

func (f *rtbenchFanOut) run(decoded any, send func(int, []byte)) (err error) {
	req := decoded.(*openrtb.BidRequest)
	extend := !chainIsInExt(req.Source.GetExt(), req.Ext)
	for i := range bidders {
		b, v := &bidders[i], &f.variants[i]
		v.Imps, v.SChainNode = v.Imps[:0], nil
		for index := range req.Imp {
			v.Imps = append(v.Imps, openrtb.ImpVariant{Index: index, BidFloor: b.floor, Ext: b.params})
		}
		if extend {
			v.SChainNode = &f.nodes[i]
		}
	}
	if f.bodies, err = openrtb.FanOut(f.bodies, req, f.variants[:]); err != nil {
		return err
	}
	for i, body := range f.bodies {
		send(i, body)
	}
	return nil
}
