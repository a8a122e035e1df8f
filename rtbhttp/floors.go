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

// convert returns f's amount in another currency, rounded up to a millionth. It
// reports false if a rate is missing or no float64 can hold the amount.
func (r rates) convert(f Floor, currency string) (cpm float64, ok bool) {
	if currency == f.Currency {
		return f.CPM, true
	}
	from, to := r[f.Currency], r[currency]
	if from == 0 || to == 0 {
		return 0, false
	}
	const (
		noise        = 1e-3            // of a millionth; keeps 0.1 * 3 from rounding up to 0.300001
		noMillionths = (1 << 53) / 1e6 // from here on, a float64 has no digits to round
	)
	if cpm = f.CPM / from * to; cpm >= noMillionths {
		return cpm, !math.IsInf(cpm, 0)
	}
	return max(1, math.Ceil(cpm*1e6-noise)) / 1e6, true
}

// A floorRaiser applies minimum floors to one request.
type floorRaiser struct {
	rates
	changed  bool
	conflict bool // a floor could not be compared with its minimum
}

func (r *floorRaiser) raiseAll(req *openrtb.BidRequest, minFloor, minDealFloor Floor) {
	for i := range req.Imp {
		imp := &req.Imp[i]
		video, audio := imp.GetVideo(), imp.GetAudio()
		open := prices{
			floor:        &imp.BidFloor,
			currency:     &imp.BidFloorCur,
			byDuration:   [2][]openrtb.DurFloors{video.GetDurFloors(), audio.GetDurFloors()},
			hasPerSecond: video.GetMinCPMPerSec() > 0 || audio.GetMinCPMPerSec() > 0,
		}
		r.raise(minFloor, open)
		if deals := imp.GetPMP().GetDeals(); len(deals) > 0 && minDealFloor.CPM > 0 {
			r.raiseDeals(minDealFloor, deals, open)
		}
	}
}

// raiseDeals is raise for the deals of an impression with the open prices. By
// section 7.11.2, a deal states its floor in one way only, and one that states
// none falls under the open prices, so giving it a bidfloor could lower them.
func (r *floorRaiser) raiseDeals(minimum Floor, deals []openrtb.Deal, open prices) {
	lowest, highest := open.span()
	openCurrency := open.code()
	openMinimum, hasRate := r.convert(minimum, openCurrency)

	for i := range deals {
		deal := &deals[i]
		p := prices{
			floor:        &deal.BidFloor,
			currency:     &deal.BidFloorCur,
			byDuration:   [2][]openrtb.DurFloors{deal.DurFloors},
			hasPerSecond: deal.GetMinCPMPerSec() > 0,
		}
		switch {
		case deal.GetAT() == openrtb.AuctionFixedPrice || deal.GetGuar() == 1:
		case deal.BidFloor != nil:
			r.raise(minimum, p)
		case len(deal.DurFloors) > 0:
			p.floor = nil
			r.raise(minimum, p)
		case deal.MinCPMPerSec != nil:
		case highest == 0:
			r.raise(minimum, p)
		case !hasRate:
			r.conflict = true
		case lowest >= openMinimum:
		case highest <= openMinimum:
			r.raise(minimum, p)
		default:
			r.raise(Floor{highest, openCurrency}, p)
		}
	}
}

// raise lifts p to the minimum, if the two can be compared.
func (r *floorRaiser) raise(minimum Floor, p prices) {
	if minimum.CPM == 0 {
		return
	}
	cpm, ok := r.convert(minimum, p.code())
	if !ok {
		if _, highest := p.span(); highest > 0 || p.hasPerSecond {
			r.conflict = true
			return
		}
		// Nothing is priced in the request's currency, so it can be the minimum's.
		cpm, *p.currency, r.changed = minimum.CPM, new(minimum.Currency), true
	}
	for floor := range p.floors {
		if *floor == nil || **floor < cpm {
			*floor, r.changed = new(cpm), true
		}
	}
}

// prices points at the floors of an impression or a deal, which share one currency.
type prices struct {
	floor        **float64 // nil if bidfloor must stay absent
	currency     **string
	byDuration   [2][]openrtb.DurFloors
	hasPerSecond bool
}

// floors yields the fields that a minimum applies to.
func (p prices) floors(yield func(**float64) bool) {
	if p.floor != nil && !yield(p.floor) {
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
