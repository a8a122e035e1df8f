package openrtb

import (
	"cmp"
	"strconv"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/markup"
	"github.com/rtbench/rtbench/jsonrt"
	"github.com/rtbench/rtbench/openrtb/native"
)

// nativeOffers holds what the native requests of one bid request ask for. Each
// is decoded once, however many bids answer it and in whatever order.
type nativeOffers struct {
	offers   map[*Native]nativeOffer
	assets   []offeredAsset
	byID     map[offeredID]int // leads into assets
	required []int             // leads into assets
	trackers map[offeredTracker]bool
	ads      int // how many have been checked, which numbers them
}

// nativeOffer is the digest of one native request.
type nativeOffer struct {
	number                     int // tells its assets and trackers from those of other offers
	firstRequired, endRequired int // its part of nativeOffers.required
	version                    nativeVersion
	isKnown                    bool // false if the request has no assets to compare with
	takesAssetsURL, takesDCO   bool
	takesPrivacy, hasTrackers  bool
}

type offeredID struct{ offer, id int }

type offeredTracker struct {
	offer  int
	event  native.EventType
	method native.TrackingMethod
}

// offeredAsset has 0 for whatever the request leaves open.
type offeredAsset struct {
	id                    int
	kinds                 assetKinds
	isRequired            bool
	imageType             native.ImageType
	dataType              native.DataType
	titleLength, dataSize int
	w, h                  offeredSide
	protocols             protocolSet
	shortest, longest     int // seconds
	lastAd                int // the number of the last ad that had it
}

// offeredSide is what a request demands of an image's width or height.
type offeredSide struct{ exact, least int }

// sideOf takes the wanted size as exact only where the request has no least size.
func sideOf(wanted, least *int) offeredSide {
	if least != nil {
		return offeredSide{least: *least}
	}
	return offeredSide{exact: valueOrZero(wanted)}
}

// protocolSet has the bit 1<<p for each protocol p below 64, as all listed ones are.
type protocolSet uint64

func protocolsOf(v *native.VideoRequest) (set protocolSet) {
	for _, protocol := range v.GetProtocols() {
		set |= 1 << uint(protocol)
	}
	return set
}

// reset readies o for another request, and lets go of unusual amounts of memory.
func (o *nativeOffers) reset() {
	const keptEntries = 1 << 10
	if len(o.offers) == 0 {
		return
	}
	if len(o.offers)+len(o.assets)+len(o.trackers) > keptEntries {
		*o = nativeOffers{}
	}
	clear(o.offers)
	clear(o.byID)
	clear(o.trackers)
	o.assets, o.required, o.ads = o.assets[:0], o.required[:0], 0
}

// of returns the offer of n, which may be nil.
func (o *nativeOffers) of(n *Native, decoder *native.Decoder) nativeOffer {
	offer, ok := o.offers[n]
	if ok || n == nil {
		return offer
	}
	if o.offers == nil {
		o.offers, o.byID, o.trackers = map[*Native]nativeOffer{}, map[offeredID]int{}, map[offeredTracker]bool{}
	}
	if r, err := n.Markup(decoder); err == nil {
		offer = o.add(r)
		offer.version = cmp.Or(parseNativeVersion(n.GetVer()), parseNativeVersion(valueOrZero(r.Ver)))
	}
	o.offers[n] = offer
	return offer
}

func (o *nativeOffers) add(r *native.Request) nativeOffer {
	offer := nativeOffer{
		number: len(o.offers), firstRequired: len(o.required), isKnown: len(r.Assets) > 0,
		takesAssetsURL: r.GetAURLSupport() == 1, takesDCO: r.GetDURLSupport() == 1,
		takesPrivacy: r.GetPrivacy() == 1, hasTrackers: len(r.EventTrackers) > 0,
	}
	for i := range r.Assets {
		a := &r.Assets[i]
		// Senders whose encoder drops zeros leave out the ID 0. Where that doesn't
		// explain a repeated ID, the request's fault must not be laid on the bid.
		key := offeredID{offer.number, a.GetID()}
		if _, repeated := o.byID[key]; repeated {
			offer.isKnown = false
		}
		o.byID[key] = len(o.assets)
		if a.GetRequired() == 1 {
			o.required = append(o.required, len(o.assets))
		}
		img := valueOrZero(a.Img)
		o.assets = append(o.assets, offeredAsset{
			id: key.id, kinds: kindsOf(a.Title != nil, a.Img != nil, a.Video != nil, a.Data != nil), isRequired: a.GetRequired() == 1,
			imageType: a.Img.GetType(), dataType: a.Data.GetType(), titleLength: a.Title.GetLen(), dataSize: a.Data.GetLen(),
			w: sideOf(img.W, img.WMin), h: sideOf(img.H, img.HMin),
			protocols: protocolsOf(a.Video), shortest: a.Video.GetMinDuration(), longest: a.Video.GetMaxDuration(),
		})
	}
	offer.endRequired = len(o.required)
	for i := range r.EventTrackers {
		for _, method := range r.EventTrackers[i].Methods {
			o.trackers[offeredTracker{offer.number, r.EventTrackers[i].GetEvent(), method}] = true
		}
	}
	return offer
}

// nativeTerms checks an ad against the request that it answers.
func (c *checker) nativeTerms(at *place, ad *native.Response, offer *nativeOffer, o *nativeOffers) {
	o.ads++
	for i := range ad.Assets {
		a, at := &ad.Assets[i], at.citing(secAssetRequest).element("assets", i)
		if a.ID == nil {
			continue
		}
		if index, ok := o.byID[offeredID{offer.number, *a.ID}]; ok {
			o.assets[index].lastAd = o.ads
			c.assetTerms(at, a, &o.assets[index])
		} else {
			c.reportInt(ruleNativeAssetMismatch, at, "id", *a.ID, "is not the ID of an asset that the request has")
		}
	}
	willFetch := given(ad.AssetsURL) && offer.takesAssetsURL || given(ad.DCOURL) && offer.takesDCO
	if !willFetch && len(ad.Assets) > 0 {
		c.requiredAssets(at.citing(secAssetRequest), o.required[offer.firstRequired:offer.endRequired], o)
	}

	// The ad can do without a URL that is not supported only if it has another source of assets.
	unsupported := ruleNativeNotOffered
	if willFetch || len(ad.Assets) > 0 {
		unsupported = ruleNativeIgnored
	}
	if given(ad.AssetsURL) && !offer.takesAssetsURL {
		c.report(unsupported, at.citing(secNativeRequest), "assetsurl", "needs aurlsupport in the request")
	}
	if given(ad.DCOURL) && !offer.takesDCO {
		c.report(unsupported, at.citing(secNativeRequest), "dcourl", "needs durlsupport in the request")
	}
	c.trackerTerms(at.citing(secTrackerResponse), ad.EventTrackers, offer, o)
	if given(ad.Privacy) && !offer.takesPrivacy {
		c.report(ruleNativeIgnored, at, "privacy", "needs privacy in the request")
	}
}

// requiredAssets names only the first few assets that an ad lacks. Otherwise the
// findings would grow with the assets times the bids.
func (c *checker) requiredAssets(at *place, required []int, o *nativeOffers) {
	const mostNamed = 8
	named := 0
	for _, index := range required {
		if named == mostNamed || !c.wants(ruleNativeAssetMissing) {
			return
		}
		if a := &o.assets[index]; a.lastAd != o.ads {
			c.report(ruleNativeAssetMissing, at, "assets", "lacks the required asset with the ID "+strconv.Itoa(a.id))
			named++
		}
	}
}

func (c *checker) assetTerms(at *place, a *native.AssetResponse, want *offeredAsset) {
	kinds := kindsOfResponse(a)
	if want.kinds != 0 && kinds&want.kinds == 0 && (kinds != 0 || want.isRequired) {
		if c.wants(ruleNativeAssetMismatch) {
			c.report(ruleNativeAssetMismatch, at, "", "has no "+want.kinds.key()+", which the request asks for under this ID")
		}
		return
	}
	if a.Title != nil {
		c.textFits(ruleNativeAssetSize, at.citing(secTitleRequest).member("title"), "text", a.Title.Text, want.titleLength)
	}
	if img := a.Img; img != nil {
		at := at.citing(secImageRequest).member("img")
		c.sameAssetType(at, int(img.GetType()), int(want.imageType))
		c.sideFits(at, "w", img.GetW(), want.w)
		c.sideFits(at, "h", img.GetH(), want.h)
	}
	if a.Video != nil {
		c.videoFits(at.citing(secVideoRequest).member("video"), markup.OutlineOf(a.Video.VASTTag), want)
	}
	if d := a.Data; d != nil {
		at := at.citing(secDataRequest).member("data")
		c.sameAssetType(at, int(d.GetType()), int(want.dataType))
		if want.isRequired && d.Value == "" && !jsonrt.IsMissing(d.Value) {
			c.report(ruleNativeAssetMissing, at, "value", "is empty, but the request requires this asset")
		}
		// Section 7.4 lets the exchange shorten a description.
		rule := ruleNativeAssetSize
		if want.dataType == native.DataDesc {
			rule = ruleNativeIgnored
		}
		c.textFits(rule, at, "value", d.Value, want.dataSize)
	}
}

func (c *checker) videoFits(at *place, outline markup.Outline, want *offeredAsset) {
	if protocol, known := protocolOf(outline); known && want.protocols != 0 && want.protocols>>protocol&1 == 0 && c.wants(ruleVAST) {
		c.report(ruleVAST, at, "vasttag", "is "+protocol.String()+", which is not in the request's protocols")
	}
	if seconds := outline.Seconds; seconds > 0 && (seconds < want.shortest || want.longest > 0 && seconds > want.longest) {
		c.reportInt(ruleDurationNotAllowed, at, "vasttag", seconds, "seconds is outside the request's minduration and maxduration")
	}
}

func (c *checker) sameAssetType(at *place, got, want int) {
	if got != 0 && want != 0 && got != want && c.wants(ruleNativeAssetMismatch) {
		c.reportInt(ruleNativeAssetMismatch, at, "type", got, "is not the type that the request asks for, "+strconv.Itoa(want))
	}
}

func (c *checker) textFits(rule ruleKey, at *place, key, text string, most int) {
	if most <= 0 || len(text) <= most {
		return
	}
	if length := utf8.RuneCountInString(text); length > most && c.wants(rule) {
		c.reportInt(rule, at, key, length, "characters are more than the request's len of "+strconv.Itoa(most))
	}
}

func (c *checker) sideFits(at *place, key string, pixels int, side offeredSide) {
	switch {
	case pixels <= 0 || !c.wants(ruleNativeAssetSize):
	case pixels < side.least:
		c.reportInt(ruleNativeAssetSize, at, key, pixels, "is under the request's "+key+"min of "+strconv.Itoa(side.least))
	case side.exact > 0 && pixels != side.exact:
		c.reportInt(ruleNativeAssetSize, at, key, pixels, "is not the request's exact "+key+" of "+strconv.Itoa(side.exact))
	}
}

func (c *checker) trackerTerms(at *place, trackers []native.EventTrackerResponse, offer *nativeOffer, o *nativeOffers) {
	if len(trackers) > 0 && !offer.hasTrackers {
		c.report(ruleNativeIgnored, at, "eventtrackers", "needs eventtrackers in the request")
		return
	}
	for i := range trackers {
		t := &trackers[i]
		if t.Event != nil && t.Method != nil && !o.trackers[offeredTracker{offer.number, *t.Event, *t.Method}] && c.wants(ruleNativeNotOffered) {
			c.reportInt(ruleNativeNotOffered, at.element("eventtrackers", i), "method", int(*t.Method), "is not on offer for the event "+strconv.Itoa(int(*t.Event)))
		}
	}
}
