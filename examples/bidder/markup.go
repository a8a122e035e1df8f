package main

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/openrtb/native"
)

// fill gives bid the campaign's ad for one media type, if the impression takes it.
func (c *campaign) fill(bid *openrtb.Bid, imp *openrtb.Imp, media openrtb.MarkupType, decoder *native.Decoder) bool {
	switch media {
	case openrtb.MarkupBanner:
		return c.fillBanner(bid, imp.Banner)
	case openrtb.MarkupVideo:
		return c.fillVideo(bid, imp.Video)
	default:
		return c.fillNative(bid, imp.Native, decoder)
	}
}

func (c *campaign) landingURL() string { return "https://" + c.domain + "/" }
func (c *campaign) pixelURL() string   { return "https://cdn." + c.domain + "/seen.gif" }
func (c *campaign) imageURL(w, h int) string {
	return fmt.Sprintf("https://cdn.%s/%dx%d.jpg", c.domain, w, h)
}

func (c *campaign) fillBanner(bid *openrtb.Bid, banner *openrtb.Banner) bool {
	for _, size := range c.sizes {
		if w, h := size[0], size[1]; banner.Fits(w, h) && allows(banner.MIMEs, "image/jpeg") {
			bid.W, bid.H = &w, &h
			bid.AdM = new(fmt.Sprintf(`<a href="%s"><img src="%s" width="%d" height="%d" alt="%s"></a>`,
				c.landingURL(), c.imageURL(w, h), w, h, html.EscapeString(c.headline)))
			return true
		}
	}
	return false
}

const vastTemplate = `<VAST version="%s"><Ad id="%s"><InLine><AdSystem>example</AdSystem><AdTitle>%s</AdTitle><Impression>%s</Impression>` +
	`<Creatives><Creative><Linear><Duration>00:%02d:%02d</Duration><MediaFiles>` +
	`<MediaFile delivery="progressive" type="video/mp4" width="1920" height="1080">https://cdn.%s/ad.mp4</MediaFile>` +
	`</MediaFiles></Linear></Creative></Creatives></InLine></Ad></VAST>`

var vastVersions = []struct {
	protocol openrtb.MediaCreativeSubtype
	version  string
}{{openrtb.CreativeVAST30, "3.0"}, {openrtb.CreativeVAST20, "2.0"}}

func (c *campaign) fillVideo(bid *openrtb.Bid, video *openrtb.Video) bool {
	within := func(most int) bool { return most == 0 || c.seconds <= most }
	if c.seconds == 0 || !slices.Contains(video.GetMIMEs(), "video/mp4") || !allows(video.RqdDurs, c.seconds) ||
		c.seconds < video.GetMinDuration() || !within(video.GetMaxDuration()) || !within(video.GetPodDur()) ||
		video.GetLinearity() == openrtb.LinearityNonLinear {
		return false
	}
	for _, v := range vastVersions {
		if allows(video.Protocols, v.protocol) {
			bid.Protocol, bid.Dur = &v.protocol, &c.seconds
			bid.AdM = new(fmt.Sprintf(vastTemplate, v.version, c.id, html.EscapeString(c.headline), c.pixelURL(), c.seconds/60, c.seconds%60, c.domain))
			return true
		}
	}
	return false
}

func (c *campaign) fillNative(bid *openrtb.Bid, slot *openrtb.Native, decoder *native.Decoder) bool {
	request, err := slot.Markup(decoder)
	if err != nil {
		return false
	}
	ad := native.Response{Link: &native.Link{URL: c.landingURL()}}
	// The ad has the request's version, and only 1.0 has the wrapper.
	switch version := *cmp.Or(slot.Ver, request.Ver, new("")); {
	case version == "1" || strings.HasPrefix(version, "1.0"), version == "" && request.Wrapper != "":
		ad.Ver, ad.Wrapper = new("1.0"), "{}"
	case version == "1.1" || version == "1.2":
		ad.Ver = &version
	}
	seen := make(map[int]bool)
	for i := range request.Assets {
		wanted := &request.Assets[i]
		if seen[wanted.GetID()] {
			return false // an answer couldn't say which asset it is for
		}
		seen[wanted.GetID()] = true
		if asset, ok := c.asset(wanted); ok {
			ad.Assets = append(ad.Assets, asset)
		} else if wanted.GetRequired() == 1 {
			return false
		}
	}
	if slices.ContainsFunc(request.EventTrackers, func(t native.EventTrackerRequest) bool {
		return t.GetEvent() == native.EventImpression && slices.Contains(t.Methods, native.TrackingImage)
	}) {
		ad.EventTrackers = []native.EventTrackerResponse{{Event: new(native.EventImpression), Method: new(native.TrackingImage), URL: new(c.pixelURL())}}
	}
	// The ad points into the decoder's memory, so it has to become text before the next call.
	text, err := ad.Text()
	bid.AdM = &text
	return err == nil && len(ad.Assets) > 0
}

// asset answers one asset of a native request, if the campaign has such a part.
func (c *campaign) asset(wanted *native.AssetRequest) (asset native.AssetResponse, ok bool) {
	fits := func(text string, most int) bool {
		return text != "" && (most == 0 || utf8.RuneCountInString(text) <= most)
	}
	switch {
	case wanted.Title != nil:
		asset.Title, ok = &native.TitleResponse{Text: c.headline}, fits(c.headline, wanted.Title.GetLen())
	case wanted.Img != nil:
		// The image server scales to any size.
		img := wanted.Img
		w, h := cmp.Or(max(img.GetW(), img.GetWMin(), 0), 600), cmp.Or(max(img.GetH(), img.GetHMin(), 0), 314)
		asset.Img, ok = &native.ImageResponse{URL: c.imageURL(w, h), W: &w, H: &h}, allows(img.MIMEs, "image/jpeg")
	case wanted.Data != nil:
		value := map[native.DataType]string{native.DataSponsored: c.brand, native.DataDesc: c.blurb, native.DataCTAText: c.cta}[wanted.Data.GetType()]
		asset.Data, ok = &native.DataResponse{Value: value}, fits(value, wanted.Data.GetLen())
	}
	asset.ID = wanted.ID
	return asset, ok && asset.ID != nil
}
