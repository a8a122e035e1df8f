// Package exchange does an exchange's work on one decoded request: it gives each
// bidder a body with its own floors, impression ext, tmax, buyeruid, EIDs and
// supply chain, and without the personal data that it may not have.
//
// rtbench's types have that built in. prebid's have not, so the package holds
// what a good team would write for them.
package exchange

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/openrtb"
)

// Bidders is how many versions of each request are made.
const Bidders = 10

// A FanOut sends each bidder its version of a request, which it leaves as it was.
// A body is valid until send returns. It serves one goroutine.
type FanOut func(req any, send func(bidder int, body []byte)) error

// An EncodeFunc takes a pointer and returns JSON text, valid until its next call.
type EncodeFunc = func(v any) ([]byte, error)

// FanOuts holds the maker of a FanOut for each type that has one.
var FanOuts = map[*schema.Target]func(EncodeFunc) FanOut{
	schema.RtbenchRequest: newRtbenchFanOut,
	schema.PrebidRequest:  newPrebidFanOut,
}

// A bidder holds what the exchange has agreed with one buyer.
type bidder struct {
	floor      float64
	params     json.RawMessage // the ext of each impression
	tmax       int
	buyerUID   string
	sellerID   string // in the exchange's node of the supply chain
	restricted bool   // it gets the default redaction
	someEIDs   bool   // it may have only the EIDs that allowedEID accepts
}

const exchangeDomain = "exchange.example"

var (
	policy  = openrtb.DefaultRedactPolicy()
	bidders = newBidders()
)

func newBidders() (list [Bidders]bidder) {
	for i := range list {
		list[i] = bidder{
			floor:      0.25 * float64(i+1),
			params:     fmt.Appendf(nil, `{"bidder":{"placement":%d,"account":"account-%d"}}`, 1000+i, i),
			tmax:       100 + 10*i,
			buyerUID:   fmt.Sprintf("buyer-%d-5f0c2a9e41d7", i),
			sellerID:   fmt.Sprintf("seller-%d", i),
			restricted: i%2 == 1 && i > 1,
			someEIDs:   i%4 == 0,
		}
	}
	return list
}

// allowedEID stands for a list of permitted sources that holds about half of them.
func allowedEID(source string) bool { return source < "n" }

// chainIsInExt reports whether a request may carry its supply chain as OpenRTB 2.5
// did. Both sides pass such a chain on as it is, since the peers would have to decode it.
func chainIsInExt(sourceExt, requestExt []byte) bool {
	key := []byte(`"schain"`)
	return bytes.Contains(sourceExt, key) || bytes.Contains(requestExt, key)
}
