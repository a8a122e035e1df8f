package openrtb

import "testing"

func TestFloor(t *testing.T) {
	imp := &requestToValidate(t, inSlot(`"bidfloor":2,"bidfloorcur":"EUR","audio":{"mincpmpersec":0.1},
		"video":{"durfloors":[{"maxdur":15,"bidfloor":4},{"mindur":10,"maxdur":30,"bidfloor":6},{"mindur":60,"maxdur":0,"bidfloor":8}]},
		"pmp":{"deals":[{"id":"plain"},{"id":"free","bidfloor":0},{"id":"timed","bidfloorcur":"GBP","durfloors":[{"maxdur":15,"bidfloor":9}]},
		{"id":"both","bidfloor":7,"durfloors":[{"maxdur":15,"bidfloor":9}]}]}`)).Imp[0]
	plain, free, timed, both := &imp.PMP.Deals[0], &imp.PMP.Deals[1], &imp.PMP.Deals[2], &imp.PMP.Deals[3]
	for _, c := range []struct {
		deal    *Deal
		media   MarkupType
		seconds int
		want    Floor
		known   bool
	}{
		{nil, MarkupBanner, 0, Floor{2, "EUR"}, true},
		{nil, MarkupAudio, 3, Floor{0.3, "EUR"}, true},
		{nil, MarkupVideo, 12, Floor{4, "EUR"}, true},
		{nil, MarkupVideo, 45, Floor{2, "EUR"}, true},
		{nil, MarkupVideo, 90, Floor{8, "EUR"}, true},
		{nil, MarkupVideo, 0, Floor{0, "EUR"}, false},
		{plain, MarkupVideo, 30, Floor{6, "EUR"}, true},
		{free, MarkupVideo, 0, Floor{0, "USD"}, true},
		{timed, MarkupVideo, 15, Floor{9, "GBP"}, true},
		{timed, MarkupVideo, 30, Floor{2, "EUR"}, true},
		{timed, MarkupVideo, 0, Floor{0, "GBP"}, false},
		{timed, MarkupBanner, 0, Floor{2, "EUR"}, true},
		{both, MarkupVideo, 30, Floor{2, "EUR"}, true},
		{both, MarkupBanner, 0, Floor{7, "USD"}, true},
	} {
		if got, known := imp.Floor(c.deal, c.media, c.seconds); got != c.want || known != c.known {
			t.Errorf("deal %q, %v, %d s: got %v, %v; want %v, %v", c.deal.GetID(), c.media, c.seconds, got, known, c.want, c.known)
		}
	}
	if got, known := (*Imp)(nil).Floor(nil, MarkupVideo, 0); got != (Floor{0, "USD"}) || !known {
		t.Errorf("no impression: got %v, %v", got, known)
	}
	if allocs := testing.AllocsPerRun(5, func() { imp.Floor(plain, MarkupAudio, 3) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestBlocks(t *testing.T) {
	req := requestToValidate(t, `{"badv":["Bad.example"],"bapp":["com.bad"],"bcat":["IAB7"],"bseat":["x"],"imp":[{"video":{"battr":[16]},
		"banner":{"w":320,"h":50,"format":[{"w":300,"h":250},{"wratio":16,"hratio":9,"wmin":300}]},
		"pmp":{"deals":[{"wseat":["a"],"wadomain":["a.example"]}]}}]}`)
	allowList := requestToValidate(t, `{"acat":["IAB1"],"wseat":["a"]}`)
	imp := &req.Imp[0]
	deal := &imp.PMP.Deals[0]
	var (
		noRequest *BidRequest
		noDeal    *Deal
		noImp     *Imp
	)
	check := func() {
		for i, yes := range [...]bool{
			req.BlocksAdvertiser("shop.BAD.example"), req.BlocksAdvertiser("https://bad.example/a"), req.BlocksApp("com.bad"),
			req.BlocksCategory("iab7-1", CatTaxIABContent10), allowList.BlocksCategory("IAB2", CatTaxIABContent10),
			req.BlocksSeat("x"), allowList.BlocksSeat(""), deal.BlocksSeat("b"), deal.BlocksAdvertiser("b.example"),
			imp.BlocksAttribute(MarkupVideo, AttrHasSkipButton),
			imp.Banner.Fits(320, 50), imp.Banner.Fits(300, 250), imp.Banner.Fits(300, 169), new(Banner).Fits(1, 2),
		} {
			if !yes {
				t.Errorf("answer %d should be yes", i)
			}
		}
		for i, yes := range [...]bool{
			req.BlocksAdvertiser("notbad.example"), req.BlocksApp("com.good"), req.BlocksCategory("IAB7", 500),
			allowList.BlocksCategory("IAB1-2", CatTaxIABContent10), req.BlocksSeat("a"), allowList.BlocksSeat("a"),
			deal.BlocksSeat("a"), deal.BlocksAdvertiser("www.a.example"), imp.BlocksAttribute(MarkupBanner, AttrHasSkipButton),
			imp.Banner.Fits(728, 90), imp.Banner.Fits(160, 90), imp.Banner.Fits(300, 171), noImp.GetBanner().Fits(1, 1),
			noRequest.BlocksAdvertiser("a"), noRequest.BlocksApp("a"), noRequest.BlocksCategory("a", 1), noRequest.BlocksSeat("a"),
			noDeal.BlocksSeat("a"), noDeal.BlocksAdvertiser("a"), noImp.BlocksAttribute(MarkupVideo, 1),
		} {
			if yes {
				t.Errorf("answer %d should be no", i)
			}
		}
	}
	if allocs := testing.AllocsPerRun(1, check); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
