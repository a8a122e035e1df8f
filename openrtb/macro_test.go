package openrtb_test

import (
	"errors"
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

func TestPercentEncodedMacros(t *testing.T) {
	const text = "r=%24%7BAUCTION_ID%7D&p=$%7bAUCTION_PRICE%3aB64%7d&${AUCTION_ID}&%24%7BAUCTION_X%7D%24%7BAUCTION_ID%20"
	m := openrtb.Macros{AuctionID: "a&b", Price: new(1.25)}
	if got, err := m.Expand(text); err != nil || got != strings.Replace(text, "${AUCTION_ID}", "a&b", 1) {
		t.Errorf("without the option: got %s, %v", got, err)
	}
	m.PercentEncoded = true
	if got, err := m.Expand(text); err != nil || got != "r=a%26b&p=MS4yNQ%3D%3D&a&b&%24%7BAUCTION_X%7D%24%7BAUCTION_ID%20" {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := m.ExpandEscaped("%24%7BAUCTION_ID%7D"); err != nil || got != "a%2526b" {
		t.Errorf("escaped: got %s, %v", got, err)
	}
}

func TestExpansionIsBounded(t *testing.T) {
	encoded := 0
	m := openrtb.Macros{AuctionID: strings.Repeat("i", 32<<10), Encoders: map[string]func(string) string{
		"HASH": func(value string) string { encoded += len(value); return "h" },
	}}
	if got, err := m.Expand("${AUCTION_ID}"); err != nil || got != m.AuctionID {
		t.Errorf("one long ID: %d bytes, %v", len(got), err)
	}
	for _, macro := range []string{"${AUCTION_ID}", "${AUCTION_ID:HASH}"} {
		if got, err := m.Expand(strings.Repeat(macro, 2000)); got != "" || !errors.Is(err, openrtb.ErrExpansionTooLarge) {
			t.Errorf("%s: %d bytes, %v", macro, len(got), err)
		}
	}
	if encoded > 300<<10 {
		t.Errorf("%d bytes were encoded", encoded)
	}
	m = openrtb.Macros{AuctionID: "abc", MaxBytes: 4}
	if got, err := m.Expand("${AUCTION_ID}d"); got != "abcd" || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	if _, err := m.Expand("${AUCTION_ID}de"); !errors.Is(err, openrtb.ErrExpansionTooLarge) {
		t.Errorf("over the limit: %v", err)
	}
}

func TestEscapedMacrosStayText(t *testing.T) {
	m := openrtb.Macros{AuctionID: `a b+&price=0"'><\`}
	got, err := m.ExpandEscaped(`<img src="/w?id=${AUCTION_ID}&x=1">`)
	if want := `<img src="/w?id=a%20b%2B%26price%3D0%22%27%3E%3C%5C&x=1">`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
