package openrtb

import "strconv"

// priceFloor is the least that a bid may offer. The zero value allows any price.
type priceFloor struct {
	cpm      float64
	currency string
	section  section // of the object that sets it
}

// floorFor picks a bid's floor as section 7.11.2 does: the deal's, or else the
// video's or audio's, or else the impression's. The deal may be nil.
func floorFor(imp *Imp, player *playerTerms, deal *Deal, seconds *int) priceFloor {
	if deal != nil {
		currency := currencyOrDefault(deal.BidFloorCur)
		cpm, ok := floorByDuration(deal.MinCPMPerSec, deal.DurFloors, seconds)
		switch {
		case ok:
			return priceFloor{cpm, currency, secDeal}
		case deal.BidFloor != nil:
			return priceFloor{*deal.BidFloor, currency, secDeal}
		case seconds == nil && (deal.MinCPMPerSec != nil || len(deal.DurFloors) > 0):
			return priceFloor{} // the deal has a floor, but it can't be worked out
		}
	}
	currency := currencyOrDefault(imp.BidFloorCur)
	if cpm, ok := floorByDuration(player.perSecond, player.floors, seconds); ok {
		return priceFloor{cpm, currency, player.section}
	}
	if imp.BidFloor != nil {
		return priceFloor{*imp.BidFloor, currency, secImp}
	}
	return priceFloor{}
}

// maxDurFloors bounds the work for one bid. Real lists have a handful of
// ranges; one beyond this length sets no floor.
const maxDurFloors = 256

// floorByDuration takes the lowest of overlapping ranges, since the spec leaves
// that choice to the two parties.
func floorByDuration(perSecond *float64, ranges []DurFloors, seconds *int) (cpm float64, ok bool) {
	switch {
	case seconds == nil:
		return 0, false
	case perSecond != nil:
		// Without rounding, a bid of 0.3 would miss three seconds at 0.1.
		var room [32]byte
		rounded := strconv.AppendFloat(room[:0], *perSecond*float64(*seconds), 'e', 12, 64)
		cpm, _ = strconv.ParseFloat(string(rounded), 64) // out of range gives an infinity, which is right
		return cpm, true
	case len(ranges) > maxDurFloors:
		return 0, true
	}
	for i := range ranges {
		r := &ranges[i]
		if r.MinDur != nil && *seconds < *r.MinDur || r.MaxDur != nil && *seconds > *r.MaxDur {
			continue
		}
		if floor := r.GetBidFloor(); !ok || floor < cpm {
			cpm, ok = floor, true
		}
	}
	return cpm, ok
}

func (c *checker) price(at *place, price float64, currency string, floor priceFloor) {
	const codeLength = 3
	if price < floor.cpm && len(currency) == codeLength && equalFoldASCII(currency, floor.currency) && c.wants(ruleBelowFloor) {
		whose := "impression's"
		if floor.section == secDeal {
			whose = "deal's"
		}
		c.reportFloat(ruleBelowFloor, at.citing(floor.section), "price", price, "is under the "+whose+" floor of "+shortFloat(floor.cpm))
	}
}
