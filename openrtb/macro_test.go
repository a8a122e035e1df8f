package openrtb_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/rtbench/rtbench/openrtb"
)

func TestEveryMacro(t *testing.T) {
	full := openrtb.NewMacros(
		&openrtb.BidRequest{ID: "auction"},
		&openrtb.BidResponse{ID: "echo", BidID: new("response"), Cur: new("EUR")},
		&openrtb.SeatBid{Seat: new("seat")},
		&openrtb.Bid{ID: "bid", ImpID: "imp", AdID: new("ad"), Price: new(3.0)})
	full.Price, full.MinToWin, full.Multiplier = new(2.1), new(0.0000001), new(30.3)
	full.DiscountPct, full.DiscountCPM = new(30.0), new(0.0)
	full.Loss, full.ImpTime = new(openrtb.LossNone), time.UnixMilli(1766026281496)
	missing, audit := openrtb.NewMacros(nil, nil, nil, nil), openrtb.Macros{Audit: true}

	for name, value := range map[string]string{
		"ID": "auction", "BID_ID": "response", "IMP_ID": "imp", "SEAT_ID": "seat", "AD_ID": "ad",
		"PRICE": "2.1", "CURRENCY": "EUR", "MBR": "0.7", "LOSS": "0", "MIN_TO_WIN": "0.0000001",
		"MULTIPLIER": "30.3", "IMP_TS": "1766026281496", "DISCOUNT_PCT": "30", "DISCOUNT_CPM": "0",
	} {
		for m, want := range map[*openrtb.Macros]string{&full: value, &missing: "", &audit: "AUDIT"} {
			if got, err := m.Expand("<${AUCTION_" + name + "}>"); err != nil || got != "<"+want+">" {
				t.Errorf("%s: got %q, %v; want <%s>", name, got, err, want)
			}
		}
	}
}

func TestMacroSyntax(t *testing.T) {
	m := openrtb.NewMacros(nil, &openrtb.BidResponse{ID: "${AUCTION_PRICE}"}, nil, &openrtb.Bid{Price: new(0.0)})
	m.Price, m.Multiplier = new(1.25), new(math.Inf(1))
	m.Encoders = map[string]func(string) string{"TWICE": func(s string) string { return s + s }}
	for _, tc := range []struct{ text, want, err string }{
		{"", "", ""},
		{"${AUCTION_PRICE}${AUCTION_PRICE} ${AUCTION_CURRENCY}", "1.251.25 USD", ""},
		{"${AUCTION_ID}", "${AUCTION_PRICE}", ""},
		{"${AUCTION_MBR}", "", ""},
		{"${GDPR} ${AUCTION_X} ${auction_price} {AUCTION_PRICE} ${AUCTION_PRICE", "${GDPR} ${AUCTION_X} ${auction_price} {AUCTION_PRICE} ${AUCTION_PRICE", ""},
		{"$${AUCTION_${AUCTION_PRICE}}", "$${AUCTION_1.25}", ""},
		{"${AUCTION_PRICE:B64} ${AUCTION_PRICE:TWICE} ${AUCTION_AD_ID:TWICE}", "MS4yNQ== 1.251.25 ", ""},
		{"a=${AUCTION_PRICE:AES}&c=${AUCTION_CURRENCY}", "a=${AUCTION_PRICE:AES}&c=USD", `at byte 2: no encoder named "AES"`},
		{"${AUCTION_PRICE:}", "${AUCTION_PRICE:}", `no encoder named ""`},
		{"${AUCTION_MULTIPLIER}", "${AUCTION_MULTIPLIER}", "+Inf"},
	} {
		got, err := m.Expand(tc.text)
		if got != tc.want || (err != nil) != (tc.err != "") || err != nil && !strings.Contains(err.Error(), tc.err) {
			t.Errorf("%s: got %q, %v; want %q, %s", tc.text, got, err, tc.want, tc.err)
		}
	}
}

func TestEscapedMacrosStayText(t *testing.T) {
	m := openrtb.Macros{AuctionID: `a b+&price=0"'><\`}
	got, err := m.ExpandEscaped(`<img src="/w?id=${AUCTION_ID}&x=1">`)
	if want := `<img src="/w?id=a%20b%2B%26price%3D0%22%27%3E%3C%5C&x=1">`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
