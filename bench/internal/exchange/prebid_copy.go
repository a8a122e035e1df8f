package exchange

import (
	"slices"

	"github.com/prebid/openrtb/v20/openrtb2"
)

// A copier makes deep copies of prebid's types, which have no Clone. Each method
// is given a shallow copy, and replaces all that it shares but its strings. It
// redacts each ext on the way, which saves a second walk.
type copier struct{ ext *scrubber }

func object[T any](p **T, deepen func(*T)) {
	if *p != nil {
		*p = new(**p)
		deepen(*p)
	}
}

func objects[T any](s *[]T, deepen func(*T)) {
	*s = slices.Clone(*s)
	for i := range *s {
		deepen(&(*s)[i])
	}
}

func list[S ~[]T, T any](lists ...*S) {
	for _, s := range lists {
		*s = slices.Clone(*s)
	}
}

func scalar[T any](pointers ...**T) {
	for _, p := range pointers {
		if *p != nil {
			*p = new(**p)
		}
	}
}

func (c copier) request(v *openrtb2.BidRequest) {
	object(&v.Site, c.site)
	object(&v.App, c.app)
	object(&v.DOOH, c.dooh)
	object(&v.Device, c.device)
	object(&v.User, c.user)
	object(&v.Source, c.source)
	object(&v.Regs, c.regs)
	objects(&v.Imp, c.imp)
	list(&v.WSeat, &v.BSeat, &v.Cur, &v.WLang, &v.WLangB, &v.ACat, &v.BCat, &v.BAdv, &v.BApp)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) imp(v *openrtb2.Imp) {
	object(&v.Banner, c.banner)
	object(&v.Video, c.video)
	object(&v.Audio, c.audio)
	object(&v.Native, c.native)
	object(&v.PMP, c.pmp)
	object(&v.Qty, func(v *openrtb2.Qty) { c.ext.other.scrub(&v.Ext) })
	object(&v.Refresh, c.refresh)
	objects(&v.Metric, func(v *openrtb2.Metric) { c.ext.other.scrub(&v.Ext) })
	list(&v.IframeBuster)
	scalar(&v.ClickBrowser, &v.Secure)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) banner(v *openrtb2.Banner) {
	objects(&v.Format, func(v *openrtb2.Format) { c.ext.other.scrub(&v.Ext) })
	list(&v.BType)
	list(&v.BAttr)
	list(&v.MIMEs)
	list(&v.ExpDir)
	list(&v.API)
	scalar(&v.W, &v.H)
	scalar(&v.Pos)
	scalar(&v.Vcm)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) video(v *openrtb2.Video) {
	objects(&v.CompanionAd, c.banner)
	objects(&v.DurFloors, c.durFloors)
	list(&v.MIMEs)
	list(&v.Protocols)
	list(&v.RqdDurs)
	list(&v.BAttr)
	list(&v.PlaybackMethod)
	list(&v.Delivery)
	list(&v.API)
	list(&v.CompanionType)
	list(&v.PodDedupe)
	scalar(&v.W, &v.H)
	scalar(&v.Skip, &v.BoxingAllowed)
	scalar(&v.StartDelay)
	scalar(&v.Pos)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) audio(v *openrtb2.Audio) {
	objects(&v.CompanionAd, c.banner)
	objects(&v.DurFloors, c.durFloors)
	list(&v.MIMEs)
	list(&v.Protocols)
	list(&v.RqdDurs)
	list(&v.BAttr)
	list(&v.Delivery)
	list(&v.API)
	list(&v.CompanionType)
	scalar(&v.StartDelay)
	scalar(&v.Stitched)
	scalar(&v.NVol)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) durFloors(v *openrtb2.DurFloors) {
	c.ext.other.scrub(&v.Ext)
}

func (c copier) native(v *openrtb2.Native) {
	list(&v.API)
	list(&v.BAttr)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) pmp(v *openrtb2.PMP) {
	objects(&v.Deals, c.deal)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) deal(v *openrtb2.Deal) {
	objects(&v.DurFloors, c.durFloors)
	list(&v.WSeat, &v.WADomain)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) refresh(v *openrtb2.Refresh) {
	objects(&v.RefSettings, func(v *openrtb2.RefSettings) { c.ext.other.scrub(&v.Ext) })
	scalar(&v.Count)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) site(v *openrtb2.Site) {
	object(&v.Publisher, c.publisher)
	object(&v.Content, c.content)
	list(&v.Cat, &v.SectionCat, &v.PageCat, &v.KwArray)
	scalar(&v.Mobile, &v.PrivacyPolicy)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) app(v *openrtb2.App) {
	object(&v.Publisher, c.publisher)
	object(&v.Content, c.content)
	list(&v.Cat, &v.SectionCat, &v.PageCat, &v.KwArray)
	scalar(&v.Paid, &v.PrivacyPolicy)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) dooh(v *openrtb2.DOOH) {
	object(&v.Publisher, c.publisher)
	object(&v.Content, c.content)
	list(&v.VenueType)
	scalar(&v.VenueTypeTax)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) publisher(v *openrtb2.Publisher) {
	list(&v.Cat)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) content(v *openrtb2.Content) {
	object(&v.Producer, c.producer)
	object(&v.Network, func(v *openrtb2.Network) { c.ext.other.scrub(&v.Ext) })
	object(&v.Channel, func(v *openrtb2.Channel) { c.ext.other.scrub(&v.Ext) })
	objects(&v.Data, c.data)
	list(&v.Cat, &v.KwArray)
	scalar(&v.ProdQ, &v.VideoQuality)
	scalar(&v.LiveStream, &v.SourceRelationship, &v.Embeddable)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) producer(v *openrtb2.Producer) {
	list(&v.Cat)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) data(v *openrtb2.Data) {
	objects(&v.Segment, func(v *openrtb2.Segment) { c.ext.other.scrub(&v.Ext) })
	c.ext.other.scrub(&v.Ext)
}

func (c copier) device(v *openrtb2.Device) {
	object(&v.Geo, func(g *openrtb2.Geo) {
		scalar(&g.Lat, &g.Lon)
		c.ext.deviceGeo.scrub(&g.Ext)
	})
	object(&v.SUA, c.userAgent)
	scalar(&v.DNT, &v.Lmt, &v.JS, &v.GeoFetch)
	scalar(&v.ConnectionType)
	c.ext.device.scrub(&v.Ext)
}

func (c copier) userAgent(v *openrtb2.UserAgent) {
	object(&v.Platform, c.brand)
	objects(&v.Browsers, c.brand)
	scalar(&v.Mobile)
	c.ext.device.scrub(&v.Ext)
}

func (c copier) brand(v *openrtb2.BrandVersion) {
	list(&v.Version)
	c.ext.device.scrub(&v.Ext)
}

// user leaves the lists alone, since redaction drops them.
func (c copier) user(v *openrtb2.User) {
	object(&v.Geo, func(g *openrtb2.Geo) {
		scalar(&g.Lat, &g.Lon)
		c.ext.userGeo.scrub(&g.Ext)
	})
	c.ext.user.scrub(&v.Ext)
}

func (c copier) source(v *openrtb2.Source) {
	object(&v.SChain, c.supplyChain)
	scalar(&v.FD)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) supplyChain(v *openrtb2.SupplyChain) {
	objects(&v.Nodes, c.node)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) node(v *openrtb2.SupplyChainNode) {
	scalar(&v.HP)
	c.ext.other.scrub(&v.Ext)
}

func (c copier) regs(v *openrtb2.Regs) {
	list(&v.GPPSID)
	scalar(&v.GDPR)
	c.ext.other.scrub(&v.Ext)
}
