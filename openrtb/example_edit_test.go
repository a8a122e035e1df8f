package openrtb_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/rtbench/rtbench/openrtb"
)

func ExampleGetExt() {
	ext := json.RawMessage(`{"prebid":{"bidders":[{"account":9007199254740993}]}}`)
	account, err := openrtb.GetExt(ext, "prebid.bidders[0].account")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", account)
	// Output: 9007199254740993
}

func ExampleSetExt() {
	imp := openrtb.Imp{Ext: json.RawMessage(`{"account":9007199254740993,"share":1.10}`)}
	var err error
	if imp.Ext, err = openrtb.SetExt(imp.Ext, "fraud.score", 0.25); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", imp.Ext)
	// Output: {"account":9007199254740993,"share":1.10,"fraud":{"score":0.25}}
}

func ExampleDeleteExt() {
	ext, err := openrtb.DeleteExt(json.RawMessage(`{"keys":{"a.example":"k1","b.example":"k2"}}`), `keys["a.example"]`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", ext)
	// Output: {"keys":{"b.example":"k2"}}
}

func ExampleBidRequest_GDPR() {
	for _, regs := range []string{`{}`, `{"ext":{"gdpr":"1"}}`, `{"gdpr":0,"ext":{"gdpr":1}}`, `{"ext":{"gdpr":"yes"}}`} {
		req, err := openrtb.Parse([]byte(`{"id":"r1","regs":` + regs + `}`))
		if err != nil {
			log.Fatal(err)
		}
		applies, known, err := req.GDPR()
		fmt.Println("applies:", applies, "known:", known, "unreadable:", err != nil)
	}
	// Output:
	// applies: false known: false unreadable: false
	// applies: true known: true unreadable: false
	// applies: false known: true unreadable: false
	// applies: true known: false unreadable: true
}

func ExampleBidRequest_EIDs() {
	req, err := openrtb.Parse([]byte(`{"id":"r1","user":{"ext":{"eids":[{"source":"id.example","uids":[{"id":"u1"}]}]}}}`))
	if err != nil {
		log.Fatal(err)
	}
	eids, err := req.EIDs()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(eids[0].GetSource(), eids[0].UIDs[0].GetID())
	// Output: id.example u1
}

func ExampleConvertTo26() {
	req, err := openrtb.Parse([]byte(`{"id":"r1","regs":{"ext":{"gdpr":1,"gpc":"1"}}}`))
	if err != nil {
		log.Fatal(err)
	}
	if err := openrtb.ConvertTo26(req); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d %s\n", req.Regs.GetGDPR(), req.Regs.Ext)
	// Output: 1 {"gpc":"1"}
}

func ExampleConvertTo25() {
	req := &openrtb.BidRequest{ID: "r1", Regs: &openrtb.Regs{GDPR: new(1), USPrivacy: new("1YNN")}}
	if err := openrtb.ConvertTo25(req); err != nil {
		log.Fatal(err)
	}
	out, err := req.AppendJSON(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", out)
	// Output: {"id":"r1","regs":{"ext":{"gdpr":1,"us_privacy":"1YNN"}}}
}

func ExampleRedact() {
	req, err := openrtb.Parse([]byte(`{"id":"r1",
		"device":{"geo":{"lat":48.85837,"lon":2.29448},"ip":"192.0.2.77","ifa":"d1"},
		"user":{"id":"u1","ext":{"consent":"CP","eids":[{"uids":[{"id":"u2"}]}]}}}`))
	if err != nil {
		log.Fatal(err)
	}
	openrtb.Redact(req, openrtb.DefaultRedactPolicy())
	out, err := req.AppendJSON(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", out)
	// Output: {"id":"r1","device":{"geo":{"lat":48.86,"lon":2.29},"ip":"192.0.2.0"},"user":{"ext":{"consent":"CP"}}}
}

func ExampleMacros() {
	req := &openrtb.BidRequest{ID: "r 1"}
	resp, err := openrtb.ParseResponse([]byte(`{"id":"r 1","seatbid":[{"bid":[{"id":"b1","impid":"1","price":2.5,
		"nurl":"https://dsp.example/win?id=${AUCTION_ID}&paid=${AUCTION_PRICE}&cur=${AUCTION_CURRENCY}&mbr=${AUCTION_MBR}&ad=${AUCTION_AD_ID}"}]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	seat := &resp.SeatBid[0]
	bid := &seat.Bid[0]

	macros := openrtb.NewMacros(req, resp, seat, bid)
	macros.Price = new(2.0)
	url, err := macros.ExpandEscaped(bid.GetNURL())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(url)
	// Output: https://dsp.example/win?id=r%201&paid=2&cur=USD&mbr=0.8&ad=
}

// An exchange decodes a request once, and sends each bidder its own version.
func Example_exchangeLoop() {
	type bidder struct {
		markup float64 // on the publisher's floor
		policy openrtb.RedactPolicy
	}
	bidders := make([]bidder, 10)
	for i := range bidders {
		bidders[i].markup = 1 + float64(i)/4
		if i%3 != 0 { // these lack the user's consent
			bidders[i].policy = openrtb.DefaultRedactPolicy()
		}
	}

	req, err := openrtb.ParseFastArena([]byte(`{"id":"r1","imp":[{"id":"1","bidfloor":2}],"device":{"ip":"192.0.2.77","ifa":"d1"}}`))
	if err != nil {
		log.Fatal(err)
	}
	defer openrtb.ReleaseArena(req)

	var copier openrtb.Copier
	var body []byte
	for _, b := range bidders {
		out := copier.Request(req)
		for i := range out.Imp {
			if imp := &out.Imp[i]; imp.BidFloor != nil {
				imp.BidFloor = new(*imp.BidFloor * b.markup)
			}
		}
		openrtb.Redact(out, b.policy)
		if body, err = out.AppendJSON(body[:0]); err != nil {
			log.Print(err)
			continue
		}
		fmt.Printf("%s\n", body) // send it; reuse body only when that is done
	}
	// Output:
	// {"id":"r1","imp":[{"id":"1","bidfloor":2}],"device":{"ip":"192.0.2.77","ifa":"d1"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":2.5}],"device":{"ip":"192.0.2.0"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":3}],"device":{"ip":"192.0.2.0"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":3.5}],"device":{"ip":"192.0.2.77","ifa":"d1"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":4}],"device":{"ip":"192.0.2.0"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":4.5}],"device":{"ip":"192.0.2.0"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":5}],"device":{"ip":"192.0.2.77","ifa":"d1"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":5.5}],"device":{"ip":"192.0.2.0"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":6}],"device":{"ip":"192.0.2.0"}}
	// {"id":"r1","imp":[{"id":"1","bidfloor":6.5}],"device":{"ip":"192.0.2.77","ifa":"d1"}}
}
