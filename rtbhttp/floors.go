package rtbhttp

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/rtbench/rtbench/openrtb"
)

const usd = "USD"

// normalFloor checks f and spells out its currency. No floor is a floor of zero.
func normalFloor(f *Floor) (Floor, error) {
	if f == nil {
		return Floor{}, nil
	}
	if !(f.CPM >= 0) || math.IsInf(f.CPM, 0) {
		return Floor{}, fmt.Errorf("a floor can't be %v", f.CPM)
	}
	return Floor{CPM: f.CPM, Currency: strings.ToUpper(cmp.Or(f.Currency, usd))}, nil
}

// rates maps a currency's upper-case code to what one US dollar buys.
type rates map[string]float64

// convert returns f's amount in another currency, rounded up to a millionth.
func (r rates) convert(f Floor, currency string) (cpm float64, ok bool) {
	if currency == f.Currency {
		return f.CPM, true
	}
	from, to := r[f.Currency], r[currency]
	if from == 0 || to == 0 {
		return 0, false
	}
	const noise = 1e-3 // of a millionth; keeps 0.1 * 3 from rounding up to 0.300001
	return math.Ceil(f.CPM/from*to*1e6-noise) / 1e6, true
}

// raiseFloors reports whether every floor in req could be compared with its minimum.
func (r rates) raiseFloors(req *openrtb.BidRequest, minFloor, minDealFloor Floor) bool {
	ok := true
	for i := range req.Imp {
		imp := &req.Imp[i]
		video, audio := imp.GetVideo(), imp.GetAudio()
		open := prices{
			floor:        &imp.BidFloor,
			currency:     &imp.BidFloorCur,
			byDuration:   [2][]openrtb.DurFloors{video.GetDurFloors(), audio.GetDurFloors()},
			hasPerSecond: video.GetMinCPMPerSec() > 0 || audio.GetMinCPMPerSec() > 0,
		}
		ok = r.raise(minFloor, open) && ok

		deals := imp.GetPMP().GetDeals()
		for j := range deals {
			ok = r.raiseDeal(minDealFloor, &deals[j], open) && ok
		}
	}
	return ok
}

// raiseDeal is raise for a deal of an impression with the open prices. Those hold
// for a deal that has no bidfloor (section 7.11.2), so giving it one could lower them.
func (r rates) raiseDeal(minimum Floor, deal *openrtb.Deal, open prices) bool {
	if minimum.CPM == 0 || deal.GetAT() == openrtb.AuctionFixedPrice || deal.GetGuar() == 1 {
		return true
	}
	p := prices{
		floor:        &deal.BidFloor,
		currency:     &deal.BidFloorCur,
		byDuration:   [2][]openrtb.DurFloors{deal.DurFloors},
		hasPerSecond: deal.GetMinCPMPerSec() > 0,
	}
	lowest, highest := open.span()
	if deal.BidFloor != nil || highest == 0 {
		return r.raise(minimum, p)
	}
	cpm, ok := r.convert(minimum, open.code())
	switch {
	case !ok:
		return false
	case lowest >= cpm:
		p.floor = new(*float64) // so that it stays absent
		return r.raise(minimum, p)
	case highest <= cpm:
		return r.raise(minimum, p)
	}
	return r.raise(minimum, p) && r.raise(Floor{highest, open.code()}, prices{floor: p.floor, currency: p.currency})
}

// prices points at the floors of an impression or a deal, which share one currency.
type prices struct {
	floor        **float64
	currency     **string
	byDuration   [2][]openrtb.DurFloors
	hasPerSecond bool
}

// floors yields the fields that a minimum applies to.
func (p prices) floors(yield func(**float64) bool) {
	if !yield(p.floor) {
		return
	}
	for _, list := range p.byDuration {
		for i := range list {
			if !yield(&list[i].BidFloor) {
				return
			}
		}
	}
}

// span returns the lowest and the highest floor, counting an absent one as zero.
func (p prices) span() (lowest, highest float64) {
	lowest = math.Inf(1)
	for floor := range p.floors {
		cpm := 0.0
		if *floor != nil {
			cpm = **floor
		}
		lowest, highest = min(lowest, cpm), max(highest, cpm)
	}
	return lowest, highest
}

// code returns the currency in upper case.
func (p prices) code() string {
	if *p.currency == nil || **p.currency == "" {
		return usd
	}
	return strings.ToUpper(**p.currency)
}

// raise lifts p to the minimum, and reports whether the two could be compared.
func (r rates) raise(minimum Floor, p prices) bool {
	if minimum.CPM == 0 {
		return true
	}
	cpm, ok := r.convert(minimum, p.code())
	if !ok {
		if _, highest := p.span(); highest > 0 || p.hasPerSecond {
			return false
		}
		// Nothing is priced in the request's currency, so it can be the rule's.
		cpm, *p.currency = minimum.CPM, new(minimum.Currency)
	}
	for floor := range p.floors {
		if *floor == nil || **floor < cpm {
			*floor = new(cpm)
		}
	}
	return true
}
