package openrtb

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"time"
)

// Macros holds the values of the substitution macros (section 4.4) for one bid.
// An exchange expands them in the bid's nurl, burl, lurl and adm. An empty string,
// nil pointer or zero time is a missing value, whose macro is removed.
type Macros struct {
	AuctionID string // ${AUCTION_ID}: the request's id
	BidID     string // ${AUCTION_BID_ID}: the response's bidid, not the bid's id
	ImpID     string // ${AUCTION_IMP_ID}
	SeatID    string // ${AUCTION_SEAT_ID}
	AdID      string // ${AUCTION_AD_ID}: the bid's adid
	Currency  string // ${AUCTION_CURRENCY}

	Price       *float64    // ${AUCTION_PRICE}: the clearing price, after any discount
	BidPrice    *float64    // what was bid; ${AUCTION_MBR} is Price over BidPrice
	MinToWin    *float64    // ${AUCTION_MIN_TO_WIN}: the lowest bid that would have won
	Multiplier  *float64    // ${AUCTION_MULTIPLIER}: how many impressions were won
	DiscountPct *float64    // ${AUCTION_DISCOUNT_PCT}: the seller's discount, from 0 to 100
	DiscountCPM *float64    // ${AUCTION_DISCOUNT_CPM}: the same as an amount
	Loss        *LossReason // ${AUCTION_LOSS}
	ImpTime     time.Time   // ${AUCTION_IMP_TS}: when the ad was shown, written in Unix milliseconds

	// Audit writes AUDIT for a missing value, for markup that is rendered in a review.
	Audit bool
	// Encoders holds the algorithms agreed with the bidder, by the name that a macro
	// gives after a colon, as in ${AUCTION_PRICE:B64}. B64 is standard Base64 unless
	// it is set here. A missing value is never encoded.
	Encoders map[string]func(value string) string
	// PercentEncoded also expands macros such as %24%7BAUCTION_PRICE%7D, which come
	// from a bidder that encodes one URL into another. Their values are
	// percent-encoded to match.
	PercentEncoded bool
	// MaxBytes limits the length of a result. The default is four times the text
	// plus 64 KiB. Without a limit, a long ID in a text full of macros would turn
	// kilobytes into megabytes.
	MaxBytes int
}

// NewMacros returns the values that follow from a bid and the objects around it,
// any of which may be nil. The caller adds the auction's outcome, such as Price.
func NewMacros(req *BidRequest, resp *BidResponse, seat *SeatBid, bid *Bid) Macros {
	var m Macros
	if req != nil {
		m.AuctionID = req.ID
	}
	if resp != nil {
		m.AuctionID = cmp.Or(m.AuctionID, resp.ID)
		m.BidID, m.Currency = valueOrZero(resp.BidID), cmp.Or(valueOrZero(resp.Cur), "USD")
	}
	if seat != nil {
		m.SeatID = valueOrZero(seat.Seat)
	}
	if bid != nil {
		m.ImpID, m.AdID, m.BidPrice = bid.ImpID, valueOrZero(bid.AdID), bid.Price
	}
	return m
}

// encode returns a value as the macro asks for it.
func (m *Macros) encode(value string, macro *macroUse) (string, error) {
	switch {
	case value == "" && m.Audit:
		return "AUDIT", nil
	case value == "" || !macro.isEncoded:
		return value, nil
	case m.Encoders[macro.encoding] != nil:
		return m.Encoders[macro.encoding](value), nil
	case macro.encoding == "B64":
		return base64.StdEncoding.EncodeToString([]byte(value)), nil
	}
	return "", fmt.Errorf("no encoder named %.32q", macro.encoding)
}

// isMacroName reports whether the spec has a macro whose name ends so, after AUCTION_.
func isMacroName(name string) bool {
	_, defined, _ := new(Macros).value(name)
	return defined
}

func (m *Macros) value(name string) (value string, defined bool, err error) {
	switch name {
	case "ID":
		value = m.AuctionID
	case "BID_ID":
		value = m.BidID
	case "IMP_ID":
		value = m.ImpID
	case "SEAT_ID":
		value = m.SeatID
	case "AD_ID":
		value = m.AdID
	case "CURRENCY":
		value = m.Currency
	case "PRICE":
		value, err = macroDecimal(m.Price)
	case "MIN_TO_WIN":
		value, err = macroDecimal(m.MinToWin)
	case "MULTIPLIER":
		value, err = macroDecimal(m.Multiplier)
	case "DISCOUNT_PCT":
		value, err = macroDecimal(m.DiscountPct)
	case "DISCOUNT_CPM":
		value, err = macroDecimal(m.DiscountCPM)
	case "MBR":
		if m.Price != nil && valueOrZero(m.BidPrice) != 0 {
			// Nine places hide the division's noise: 2.1 over 3 is 0.7.
			value, err = macroDecimal(new(math.Round(*m.Price / *m.BidPrice * 1e9) / 1e9))
		}
	case "LOSS":
		if m.Loss != nil {
			value = strconv.Itoa(int(*m.Loss))
		}
	case "IMP_TS":
		if !m.ImpTime.IsZero() {
			value = strconv.FormatInt(m.ImpTime.UnixMilli(), 10)
		}
	default:
		return "", false, nil
	}
	return value, true, err
}

// macroDecimal never writes an exponent.
func macroDecimal(number *float64) (string, error) {
	switch {
	case number == nil:
		return "", nil
	case math.IsNaN(*number) || math.IsInf(*number, 0):
		return "", fmt.Errorf("its value is %v", *number)
	}
	return strconv.FormatFloat(*number, 'f', -1, 64), nil
}
