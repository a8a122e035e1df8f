package openrtb

import (
	"strconv"
	"strings"
)

// terms is what a request demands of one response.
type terms struct {
	request  *BidRequest
	currency string // the response's
	listSearcher
}

func currencyOrDefault(code *string) string {
	if given(code) {
		return *code
	}
	return "USD"
}

func (c *checker) allowedCurrency(at *place, t *terms) {
	if allowed := t.request.Cur; len(allowed) > 0 && !t.hasFold(allowed, t.currency) {
		c.reportText(ruleCurrencyNotAllowed, at, "cur", t.currency, "is not in the request's cur")
	}
}

func (c *checker) allowedSeat(at *place, seat string, t *terms) {
	at = at.citing(secRequest)
	switch r := t.request; {
	case seat != "" && t.has(r.BSeat, seat):
		c.reportText(ruleSeatNotAllowed, at, "seat", seat, "is in the request's bseat")
	case len(r.WSeat) == 0 || t.has(r.WSeat, seat):
	case seat == "":
		c.report(ruleSeatNotAllowed, at, "seat", "is absent, but the request has a wseat")
	default:
		c.reportText(ruleSeatNotAllowed, at, "seat", seat, "is not in the request's wseat")
	}
}

func (c *checker) bidTerms(at *place, b *Bid, seat string, t *terms) {
	c.allowedCreative(at.citing(secRequest), b, t)
	if b.ImpID == "" {
		return
	}
	imp := t.findImp(t.request.Imp, b.ImpID)
	if imp == nil {
		c.reportText(ruleUnknownImp, at, "impid", b.ImpID, "is not an impression of the request")
		return
	}
	media := mediaFor(imp, b.MType)
	if media == 0 && b.MType != nil && markupTypeList.allows(*b.MType) && c.wants(ruleMediaNotOffered) {
		c.reportInt(ruleMediaNotOffered, at, "mtype", int(*b.MType), "means "+b.MType.String()+", which the impression doesn't offer")
	}
	c.allowedAttributes(at, b, imp, media, t)
	player := playerOf(imp, media)
	if b.Dur != nil {
		c.allowedDuration(at, *b.Dur, &player, t)
	}

	var deal *Deal
	if given(b.DealID) {
		if deal = t.findDeal(imp.GetPMP().GetDeals(), *b.DealID); deal == nil {
			// No floor is known: the deal might have had its own.
			c.reportText(ruleUnknownDeal, at, "dealid", *b.DealID, "is not a deal of the impression")
			return
		}
		c.dealTerms(at.citing(secDeal), b, seat, deal, t)
	} else if imp.GetPMP().GetPrivateAuction() == 1 {
		c.report(ruleDealRequired, at, "dealid", "is absent, but the auction is private")
	}
	if b.Price != nil {
		c.price(at, *b.Price, t.currency, floorFor(imp, &player, deal, b.Dur))
	}
}

// allowedCreative checks the terms that hold for every impression.
func (c *checker) allowedCreative(at *place, b *Bid, t *terms) {
	r := t.request
	for i, domain := range b.ADomain {
		if t.coversDomain(r.BAdv, domain) {
			c.reportText(ruleBlockedAdvertiser, at.element("adomain", i), "", domain, "is blocked by the request's badv")
		}
	}
	if given(b.Bundle) && t.has(r.BApp, *b.Bundle) {
		c.reportText(ruleBlockedApp, at, "bundle", *b.Bundle, "is blocked by the request's bapp")
	}
	if taxonomy := r.GetCatTax(); taxonomy == b.GetCatTax() {
		for i, category := range b.Cat {
			if t.coversCategory(r.BCat, category, taxonomy) {
				c.reportText(ruleBlockedCategory, at.element("cat", i), "", category, "is blocked by the request's bcat")
			} else if len(r.ACat) > 0 && !t.coversCategory(r.ACat, category, taxonomy) {
				c.reportText(ruleBlockedCategory, at.element("cat", i), "", category, "is not in the request's acat")
			}
		}
	}
	const noWords = "xx"
	if given(b.Language) && *b.Language != noWords && len(r.WLang) > 0 && !t.hasFold(r.WLang, *b.Language) {
		c.reportText(ruleLanguageNotAllowed, at, "language", *b.Language, "is not in the request's wlang")
	}
	if given(b.LangB) && len(r.WLangB) > 0 && !t.coversLanguage(r.WLangB, *b.LangB) {
		c.reportText(ruleLanguageNotAllowed, at, "langb", *b.LangB, "is not in the request's wlangb")
	}
}

func (c *checker) dealTerms(at *place, b *Bid, seat string, deal *Deal, t *terms) {
	if len(deal.WSeat) > 0 && !t.has(deal.WSeat, seat) && c.wants(ruleSeatNotAllowed) {
		c.reportText(ruleSeatNotAllowed, at, "dealid", deal.ID, "is not open to the seat "+quoteExcerpt(seat))
	}
	for i, domain := range b.ADomain {
		if len(deal.WADomain) > 0 && !t.coversDomain(deal.WADomain, domain) {
			c.reportText(ruleBlockedAdvertiser, at.element("adomain", i), "", domain, "is not in the deal's wadomain")
		}
	}
}

// coversDomain reports whether list has the advertiser's host or a parent of it.
func (t *terms) coversDomain(list []string, advertiser string) bool {
	if len(list) == 0 {
		return false
	}
	host := advertiserHost(advertiser)
	if host != advertiser && t.hasFold(list, advertiser) {
		return true
	}
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if len(host) <= maxDomainLength && t.hasFold(list, host) {
			return true
		}
	}
	return false
}

// advertiserHost keeps a URL in place of a domain from slipping past a block list.
func advertiserHost(advertiser string) string {
	host := advertiser
	if !nameBytes.holdsAll(host) {
		host = strings.TrimSpace(host)
		if i := strings.IndexAny(host, "/?#"); i >= 0 && strings.HasPrefix(host[i:], "//") {
			host = host[i+len("//"):]
		}
		if i := strings.IndexAny(host, "/?#:"); i >= 0 {
			host = host[:i]
		}
	}
	return strings.TrimSuffix(host, ".")
}

// coversCategory knows parents in the first taxonomy only, whose IDs spell them.
func (t *terms) coversCategory(list []string, category string, taxonomy CategoryTaxonomy) bool {
	if t.hasFold(list, category) {
		return true
	}
	parent, _, isChild := strings.Cut(category, "-")
	return isChild && taxonomy == CatTaxIABContent10 && t.hasFold(list, parent)
}

// coversLanguage lets "zh" and "zh-Hant" cover "zh-Hant-TW".
func (t *terms) coversLanguage(list []string, tag string) bool {
	const longestPrefix = 64 // keeps the work on a huge tag linear
	for i := range min(len(tag), longestPrefix) {
		if tag[i] == '-' && t.hasFold(list, tag[:i]) {
			return true
		}
	}
	return t.hasFold(list, tag)
}

// mediaSet has the bit 1<<t for each MarkupType t.
type mediaSet uint8

func (s mediaSet) has(t MarkupType) bool { return s&(1<<t) != 0 }

// mediaFor returns the media types of imp that a bid with this mtype may be for.
func mediaFor(imp *Imp, mtype *MarkupType) (media mediaSet) {
	for t, offered := range [...]bool{
		MarkupBanner: imp.Banner != nil,
		MarkupVideo:  imp.Video != nil,
		MarkupAudio:  imp.Audio != nil,
		MarkupNative: imp.Native != nil,
	} {
		if offered {
			media |= 1 << t
		}
	}
	if mtype != nil && markupTypeList.allows(*mtype) {
		media &= 1 << *mtype
	}
	return media
}

func (c *checker) allowedAttributes(at *place, b *Bid, imp *Imp, media mediaSet, t *terms) {
	if len(b.Attr) == 0 || media == 0 {
		return
	}
	// A bid that may be for several media types is fine if one of them takes all of it.
	blocked := [...][]CreativeAttribute{
		MarkupBanner: imp.Banner.GetBAttr(),
		MarkupVideo:  imp.Video.GetBAttr(),
		MarkupAudio:  imp.Audio.GetBAttr(),
		MarkupNative: imp.Native.GetBAttr(),
	}
	sections := [...]section{MarkupBanner: secBanner, MarkupVideo: secVideo, MarkupAudio: secAudio, MarkupNative: secNative}
	blocker := func(attr CreativeAttribute, among mediaSet) MarkupType {
		for m := MarkupBanner; m <= MarkupNative; m++ {
			if among.has(m) && hasNumber(&t.listSearcher, blocked[m], attr) {
				return m
			}
		}
		return 0
	}
	open := media
	for _, attr := range b.Attr {
		for m := blocker(attr, open); m != 0; m = blocker(attr, open) {
			open &^= 1 << m
		}
	}
	if open != 0 {
		return
	}
	for i, attr := range b.Attr {
		if m := blocker(attr, media); m != 0 && c.wants(ruleBlockedAttribute) {
			c.reportInt(ruleBlockedAttribute, at.citing(sections[m]).element("attr", i), "", int(attr),
				"is blocked by the impression's "+m.String()+".battr")
		}
	}
}

// playerTerms is what Video and Audio alike demand of an ad's length and price.
type playerTerms struct {
	section                      section
	shortest, longest, extension *int
	exact                        []int
	perSecond                    *float64
	floors                       []DurFloors
}

// playerOf returns no terms unless a bid is surely for video, or surely for audio.
func playerOf(imp *Imp, media mediaSet) playerTerms {
	switch v, a := imp.Video, imp.Audio; media {
	case 1 << MarkupVideo:
		return playerTerms{secVideo, v.MinDuration, v.MaxDuration, v.MaxExtended, v.RqdDurs, v.MinCPMPerSec, v.DurFloors}
	case 1 << MarkupAudio:
		return playerTerms{secAudio, a.MinDuration, a.MaxDuration, a.MaxExtended, a.RqdDurs, a.MinCPMPerSec, a.DurFloors}
	}
	return playerTerms{}
}

func (c *checker) allowedDuration(at *place, seconds int, p *playerTerms, t *terms) {
	if seconds < 0 || !c.wants(ruleDurationNotAllowed) {
		return
	}
	extension := valueOrZero(p.extension)
	complaint := ""
	switch {
	case len(p.exact) > 0 && !hasNumber(&t.listSearcher, p.exact, seconds):
		complaint = "is not in the impression's rqddurs"
	case p.shortest != nil && seconds < *p.shortest:
		complaint = "is under the impression's minduration of " + strconv.Itoa(*p.shortest)
	case p.longest != nil && extension != unlimitedExtension && seconds-max(extension, 0) > *p.longest:
		complaint = "is over the impression's maxduration of " + strconv.Itoa(*p.longest)
	default:
		return
	}
	c.reportInt(ruleDurationNotAllowed, at.citing(p.section), "dur", seconds, complaint)
}
