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
	currency = strings.ToUpper(cmp.Or(currency, usd))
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
		ok = r.raise(minFloor, prices{
			floor:        &imp.BidFloor,
			currency:     &imp.BidFloorCur,
			byDuration:   [2][]openrtb.DurFloors{video.GetDurFloors(), audio.GetDurFloors()},
			hasPerSecond: video.GetMinCPMPerSec() > 0 || audio.GetMinCPMPerSec() > 0,
		}) && ok

		deals := imp.GetPMP().GetDeals()
		for j := range deals {
			deal := &deals[j]
			if deal.GetAT() == openrtb.AuctionFixedPrice || deal.GetGuar() == 1 {
				continue
			}
			ok = r.raise(minDealFloor, prices{
				floor:        &deal.BidFloor,
				currency:     &deal.BidFloorCur,
				byDuration:   [2][]openrtb.DurFloors{deal.DurFloors},
				hasPerSecond: deal.GetMinCPMPerSec() > 0,
			}) && ok
		}
	}
	return ok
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

func (p prices) hasAmount() bool {
	for floor := range p.floors {
		if *floor != nil && **floor > 0 {
			return true
		}
	}
	return p.hasPerSecond
}

// raise lifts p to the minimum, and reports whether the two could be compared.
func (r rates) raise(minimum Floor, p prices) bool {
	if minimum.CPM == 0 {
		return true
	}
	var currency string
	if *p.currency != nil {
		currency = **p.currency
	}
	cpm, ok := r.convert(minimum, currency)
	if !ok {
		if p.hasAmount() {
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
