package openrtb

import "math"

func (c *checker) imp(at *place, imp *Imp) {
	c.object(at, secImp, imp.Ext, imp.Unknown)
	c.require(at, "id", imp.ID != "")
	for i := range imp.Metric {
		c.metric(at.element("metric", i), &imp.Metric[i])
	}
	if imp.Banner == nil && imp.Video == nil && imp.Audio == nil && imp.Native == nil {
		c.report(ruleNoMedia, at, "", "needs one of banner, video, audio and native")
	}
	if imp.Banner != nil {
		c.slotBanner(at.member("banner"), imp.Banner)
	}
	if imp.Video != nil {
		c.video(at.member("video"), imp.Video)
	}
	if imp.Audio != nil {
		c.audio(at.member("audio"), imp.Audio)
	}
	if imp.Native != nil {
		c.native(at.member("native"), imp.Native)
	}
	if imp.PMP != nil {
		c.pmp(at.member("pmp"), imp.PMP, imp.Video != nil || imp.Audio != nil)
	}
	c.flag(at, "instl", imp.Instl)
	c.amount(at, "bidfloor", imp.BidFloor)
	c.currency(at, "bidfloorcur", imp.BidFloorCur)
	c.choice(at, "clickbrowser", imp.ClickBrowser)
	c.flag(at, "secure", imp.Secure)
	c.flag(at, "rwdd", imp.Rwdd)
	adInsertionList.check(c, at, "ssai", imp.SSAI)
	c.fact(at, "exp", imp.Exp)
	if imp.Qty != nil {
		c.qty(at.member("qty"), imp.Qty)
	}
	c.fractionalFact(at, "dt", imp.DT)
	// As milliseconds this is 1973, and as seconds it is thousands of years away.
	const earliestTime = 1e11
	if dt := imp.GetDT(); dt > 0 && dt < earliestTime {
		c.reportFloat(ruleUnusable, at, "dt", dt, "is not a time in milliseconds since 1970")
	}
	if imp.Refresh != nil {
		c.refresh(at.member("refresh"), imp.Refresh)
	}
	c.legacyRewarded(at, imp)
}

func (c *checker) metric(at *place, m *Metric) {
	c.object(at, secMetric, m.Ext, m.Unknown)
	c.require(at, "type", m.Type != "")
	c.require(at, "value", m.Value != nil)
	if m.Value != nil {
		low, high := -math.MaxFloat64, math.MaxFloat64
		if isProbability(m.Type) {
			low, high = 0, 1
		}
		c.between(ruleOutOfRange, at, "value", *m.Value, low, high, "is not a probability from 0 to 1")
	}
	c.recommend(at, "vendor", m.Vendor != nil)
}

// isProbability knows the usual names. Each exchange picks its own, so the
// range of any other metric is unknown.
func isProbability(metric string) bool {
	switch metric {
	case "viewability", "ctr", "click_through_rate", "completion_rate", "video_completion_rate":
		return true
	}
	return false
}

func (c *checker) pmp(at *place, p *PMP, hasPlayer bool) {
	c.object(at, secPMP, p.Ext, p.Unknown)
	c.flag(at, "private_auction", p.PrivateAuction)
	c.needs(at, "deals", p.GetPrivateAuction() == 1, len(p.Deals) > 0, "is absent or empty, so nobody can bid in this private auction")
	for i := range p.Deals {
		c.deal(at.element("deals", i), &p.Deals[i], hasPlayer)
	}
	if len(p.Deals) > 1 {
		c.uniqueIDs(ruleDuplicateID, at.citing(secDeal), "deals", len(p.Deals), func(i int) string { return p.Deals[i].ID })
	}
}

func (c *checker) deal(at *place, d *Deal, hasPlayer bool) {
	c.object(at, secDeal, d.Ext, d.Unknown)
	c.require(at, "id", d.ID != "")
	c.amount(at, "bidfloor", d.BidFloor)
	c.currency(at, "bidfloorcur", d.BidFloorCur)
	auctionTypeList.check(c, at, "at", d.AT)
	c.forms(&hostForm, at, "wadomain", d.WADomain)
	c.flag(at, "guar", d.Guar)
	c.amount(at, "mincpmpersec", d.MinCPMPerSec)
	if d.MinCPMPerSec != nil && d.BidFloor != nil {
		c.report(ruleEitherOr, at, "mincpmpersec", "should not be used with bidfloor")
	}
	if len(d.DurFloors) > 0 {
		if d.MinCPMPerSec != nil || d.BidFloor != nil {
			c.report(ruleEitherOr, at, "durfloors", "should not be used with bidfloor or mincpmpersec")
		}
		c.durFloors(at, d.DurFloors)
	}
	c.dealDependencies(at, d, hasPlayer)
}

func (c *checker) durFloors(parent *place, floors []DurFloors) {
	for i := range floors {
		at, f := parent.element("durfloors", i), &floors[i]
		c.object(at, secDurFloors, f.Ext, f.Unknown)
		// Section 3.2.35 needs one end, and its own example gives both.
		if f.MinDur == nil && f.MaxDur == nil {
			c.report(ruleRequired, at, "", "needs mindur or maxdur")
		}
		c.span(at, "mindur", f.MinDur, "maxdur", f.MaxDur)
		c.amount(at, "bidfloor", f.BidFloor)
	}
}

func (c *checker) qty(at *place, q *Qty) {
	c.object(at, secQty, q.Ext, q.Unknown)
	c.require(at, "multiplier", q.Multiplier != nil)
	c.amount(at, "multiplier", q.Multiplier)
	if q.Multiplier != nil && *q.Multiplier == 0 {
		c.report(ruleUnusable, at, "multiplier", "is 0, so there is nothing to buy")
	}
	c.recommend(at, "sourcetype", q.SourceType != nil)
	multiplierSourceList.check(c, at, "sourcetype", q.SourceType)
	if q.GetSourceType() == MultiplierVendor && !given(q.Vendor) {
		c.report(ruleRequired, at, "vendor", "is required when sourcetype is 1")
	}
	c.form(&hostForm, at, "vendor", q.Vendor)
}

func (c *checker) refresh(at *place, r *Refresh) {
	c.object(at, secRefresh, r.Ext, r.Unknown)
	c.recommend(at, "refsettings", len(r.RefSettings) > 0)
	for i := range r.RefSettings {
		c.refSettings(at.element("refsettings", i), &r.RefSettings[i])
	}
	c.recommend(at, "count", r.Count != nil)
	c.fact(at, "count", r.Count)
}

func (c *checker) refSettings(at *place, s *RefSettings) {
	c.object(at, secRefSettings, s.Ext, s.Unknown)
	c.recommend(at, "reftype", s.RefType != nil)
	autoRefreshTriggerList.check(c, at, "reftype", s.RefType)
	c.recommend(at, "minint", s.MinInt != nil)
	c.fact(at, "minint", s.MinInt)
}
