package openrtb

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// listOf returns n JSON values with commas between them. In item, # stands for 1 to n.
func listOf(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i+1))
	}
	return strings.Join(items, ",")
}

func manyBids(n int, seat, members string) string {
	return `{"id":"r","seatbid":[{"seat":"` + seat + `","bid":[` + listOf(n, `{"id":"#","price":1,"adid":"a",`+members+`}`) + `]}]}`
}

// growingAuctions has an auction for each loop over two lists. Both lists grow with n.
var growingAuctions = map[string]func(n int) (request, response string){
	"bids and impressions": func(n int) (string, string) {
		return `{"id":"r","imp":[` + listOf(n, `{"id":"#",`+sizedBanner+`}`) + `]}`, manyBids(n, "s", `"impid":"#"`)
	},
	"bids and deals": func(n int) (string, string) {
		return inSlot(`"pmp":{"deals":[` + listOf(n, `{"id":"#"}`) + `]}`), manyBids(n, "s", `"impid":"1","dealid":"#"`)
	},
	"bids and a long seat": func(n int) (string, string) {
		seat := strings.Repeat("s", 100*n)
		return inSlot(`"pmp":{"deals":[{"id":"d","wseat":["` + seat + `"]}]}`), manyBids(n, seat, `"impid":"1","dealid":"d"`)
	},
	"bids and block lists": func(n int) (string, string) {
		return inRequest(fmt.Sprintf(`"cattax":500,"badv":[%s],"bapp":[%[1]s],"bcat":[%[1]s],"wlangb":[%s]`, listOf(n, `"#.example"`), listOf(n, `"x-#"`))),
			manyBids(n, "s", `"impid":"1","adomain":["a#.example"],"bundle":"b#","cattax":500,"cat":["c#"],"langb":"x-#"`)
	},
	"bids and a player's lists": func(n int) (string, string) {
		return inVideo(fmt.Sprintf(`"battr":[%s],"api":[%[1]s],"protocols":[%[1]s],"rqddurs":[%[1]s]`, listOf(n, `500#`))),
			manyBids(n, "s", `"impid":"1","attr":[1],"apis":[500#],"protocol":500#,"dur":500#`)
	},
	"bids and duration floors": func(n int) (string, string) {
		return inVideo(`"durfloors":[` + listOf(n, `{"mindur":#}`) + `]`), manyBids(n, "s", `"impid":"1","dur":#`)
	},
	"bids and formats": func(n int) (string, string) {
		return inImp(`"banner":{"format":[` + listOf(n, `{"w":#,"h":2}`) + `]}`), manyBids(n, "s", `"impid":"1","w":#,"h":2`)
	},
	"ads and required assets": func(n int) (string, string) {
		offer := `"native":{"request_native":{"assets":[` + listOf(n, `{"id":#,"required":1,"title":{"len":9}}`) +
			`],"eventtrackers":[` + listOf(n, `{"event":500#,"methods":[1]}`) + `]}}`
		ad := `"adm_native":{` + adLink + `,"assets":[{"id":#,"title":{"text":"a"}}],"eventtrackers":[{"event":500#,"method":1,"url":"u"}]}`
		return inImp(offer + `},{"id":"2",` + offer), manyBids(n, "s", `"impid":"1",`+ad+`},{"id":"b","price":1,"impid":"2",`+ad)
	},
	"sections and a header": func(n int) (string, string) {
		return inRequest(`"regs":{"gpp":"DBABLA~` + strings.Repeat("A~", n) + `","gpp_sid":[` + listOf(n, `7`) + `]}`), `{}`
	},
	"URLs and macros in markup": func(n int) (string, string) {
		return inImp(secureSlot), withAd("<p>"+strings.Repeat(`x=http://a ${ AUCTION_`, 10*n), ``)
	},
}

func growingAuction(tb testing.TB, name string, n int) (validate func() (findings int)) {
	request, response := growingAuctions[name](n)
	req, resp := requestToValidate(tb, request), responseToValidate(tb, response)
	return func() int { return len(Validate(req)) + len(ValidateResponse(resp, req)) }
}

func TestValidationGrowsLinearly(t *testing.T) {
	cost := func(name string, n int) (findings int, bytes uint64) {
		validate := growingAuction(t, name, n)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		findings = validate()
		runtime.ReadMemStats(&after)
		return findings, after.TotalAlloc - before.TotalAlloc
	}
	for name := range growingAuctions {
		// Tables grow in steps and pools may be empty, hence the slack. Work in n² would give 100.
		const factor, slack = 30, 1 << 20
		fewFindings, fewBytes := cost(name, 300)
		if findings, bytes := cost(name, 3000); findings > factor*fewFindings || bytes > factor*fewBytes+slack {
			t.Errorf("%s: %d findings in %d bytes became %d in %d", name, fewFindings, fewBytes, findings, bytes)
		}
	}
}

func TestListsAreScannedWithinBudget(t *testing.T) {
	long := strings.Repeat("s", longSeat+1)
	list := append(strings.Split(listOf(1000, "#"), ","), long)
	var s listSearcher
	for _, entry := range list {
		if !s.has(list, entry) || !s.hasSeat(list, newSeatName(entry)) || s.hasSeat(list, newSeatName(long+entry)) {
			t.Fatalf("wrong answer for %q", entry)
		}
	}
	if s.scanned > scanBudget+len(list) || len(s.indexes) != 2 {
		t.Errorf("scanned %d elements and built %d indexes", s.scanned, len(s.indexes))
	}
}

func TestIndexesAnswerAsScansDo(t *testing.T) {
	deals := append(make([]Deal, shortList), Deal{ID: "twice"}, Deal{ID: "once"}, Deal{ID: "twice"})
	domains := append(make([]string, shortList), "https://Bad.example/a")
	for _, s := range []*listSearcher{alwaysScan, {scanned: scanBudget}} {
		once, _ := s.findDeal(deals, "once")
		twice, exists := s.findDeal(deals, "twice")
		if once.GetID() != "once" || twice != nil || !exists || !s.coversDomain(domains, "www.bad.example") || s.coversDomain(domains, "a.example") {
			t.Errorf("wrong answers from %+v", s)
		}
	}
}

// BenchmarkValidationGrowth should give about the same ns/item at both sizes.
func BenchmarkValidationGrowth(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(growingAuctions)) {
		for _, n := range []int{500, 5000} {
			b.Run(name+"/"+strconv.Itoa(n), func(b *testing.B) {
				validate := growingAuction(b, name, n)
				for b.Loop() {
					validate()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/item")
			})
		}
	}
}
