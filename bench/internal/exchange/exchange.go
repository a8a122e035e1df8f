// Package exchange does an exchange's work on one decoded request: for each
// bidder it makes a deep copy, sets the floors and removes personal data.
//
// rtbench's types have that built in. prebid's have not, so the package holds
// what a team would write for them.
package exchange

import (
	"github.com/prebid/openrtb/v20/openrtb2"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/openrtb"
)

// Bidders is how many versions of each request are made.
const Bidders = 10

// A Tailor returns a bidder's own version of a request, which it leaves as it
// was. The result is valid until the next call. It serves one goroutine.
type Tailor func(req any, bidder int) any

// Tailors holds the maker of a Tailor for each type that has one.
var Tailors = map[*schema.Target]func() Tailor{
	schema.RtbenchRequest: newRtbenchTailor,
	schema.PrebidRequest:  newPrebidTailor,
}

var policy = openrtb.DefaultRedactPolicy()

func floor(bidder int) float64 { return 0.25 * float64(bidder+1) }

func newRtbenchTailor() Tailor {
	var c openrtb.Copier
	return func(req any, bidder int) any {
		out := c.Request(req.(*openrtb.BidRequest))
		price := floor(bidder)
		for i := range out.Imp {
			out.Imp[i].BidFloor = &price
		}
		openrtb.Redact(out, policy)
		return out
	}
}

func newPrebidTailor() Tailor {
	c := copier{newScrubber()}
	return func(req any, bidder int) any {
		out := req.(*openrtb2.BidRequest)
		object(&out, c.request)
		for i := range out.Imp {
			out.Imp[i].BidFloor = floor(bidder)
		}
		redactUser(out.User)
		redactDevice(out.Device)
		return out
	}
}
