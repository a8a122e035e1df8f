package openrtb

import (
	"slices"
	"strings"

	"github.com/rtbench/rtbench/internal/markup"
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// mediaOfMarkup holds the media types that each kind of markup can serve.
var mediaOfMarkup = [markup.Escaped + 1]mediaSet{markup.HTML: bannerMedia, markup.VAST: playerMedia, markup.Native: nativeMedia}

// markup checks a bid's ad and its notice URLs. The impression may be nil. It
// returns the media types that the markup can be for.
func (c *checker) markup(at *place, b *Bid, imp *Imp) mediaSet {
	secure := imp.GetSecure() == 1
	c.notice(at, "nurl", b.GetNURL(), secure)
	c.notice(at, "burl", b.GetBURL(), secure)
	c.notice(at, "lurl", b.GetLURL(), secure)
	key, text := b.markupText()
	if text == "" {
		return allMedia
	}
	if key != admNativeKey && hasValue(b.AdMNative) {
		c.report(ruleNativeEncoding, at, admNativeKey, twoMarkupKeys)
	}
	c.macros(at, key, text)

	expected := declaredMedia(b)
	if imp != nil && expected&offeredMedia(imp) != 0 {
		expected &= offeredMedia(imp)
	}
	kind := markup.KindOf(text)
	if key == admNativeKey || expected == nativeMedia && (kind == markup.Unknown || kind == markup.Quoted && isEncodedTwice(text, false)) {
		kind = markup.Native // it can only be that, so the decoder says what is wrong
	}
	media := mediaOfMarkup[kind]
	switch {
	case kind == markup.Quoted:
		c.report(ruleMarkupQuoted, at, key, encodedTwice)
	case kind == markup.Escaped:
		c.reportText(ruleMarkupUnknown, at, key, text, "is percent-encoded or escaped, which not every exchange undoes")
	case kind == markup.Unknown && c.wants(ruleMarkupUnknown) && (expected != allMedia || isBrokenObject(text)):
		c.reportText(ruleMarkupUnknown, at, key, text, "is not HTML, VAST or a native ad")
	case media != 0 && media&expected == 0:
		c.wrongMarkup(at, key, kind, b)
		return allMedia
	case kind == markup.Native:
		c.nativeAdText(at.member(key), text, imp)
		return media
	}
	if secure {
		c.secureMarkup(at, key, text)
	}
	if media == 0 {
		return allMedia
	}
	return media
}

func isBrokenObject(text string) bool {
	return strings.HasPrefix(text, "{") && jsonrt.Check(mem.AsBytes(text)) != nil
}

func (c *checker) wrongMarkup(at *place, key string, kind markup.Kind, b *Bid) {
	switch {
	case !c.wants(ruleMarkupType):
	case declaredMedia(b) != allMedia:
		c.report(ruleMarkupType, at, key, "is "+kind.String()+", but mtype says "+b.MType.String())
	default:
		c.report(ruleMarkupType, at.citing(secImp), key, "is "+kind.String()+", which fits no media type that the impression offers")
	}
}

func (c *checker) notice(at *place, key, url string, secure bool) {
	if url == "" {
		return
	}
	c.text(&noticeURLForm, at, key, url)
	c.macros(at, key, url)
	c.calledURL(at, key, url, secure)
}

func (c *checker) macros(at *place, key, text string) {
	if !c.wants(ruleMacro) {
		return
	}
	if bad := markup.BadMacro(text, isMacroName); bad != "" {
		c.reportText(ruleMacro, at, key, bad, "is not written like a macro of the spec, such as ${AUCTION_PRICE}")
	}
}

const notSecure = "is not https, but the impression is secure"

// secureMarkup checks the URLs in HTML or VAST for a secure impression.
func (c *checker) secureMarkup(at *place, key, text string) {
	loaded, other := markup.InsecureURLs(text)
	if loaded != "" {
		c.reportText(ruleInsecureAsset, at, key, loaded, notSecure)
	} else if other != "" {
		c.reportText(ruleInsecureURL, at, key, other, notSecure)
	}
}

// loadedURL checks a URL that the device loads in order to show the ad.
func (c *checker) loadedURL(at *place, key, url string, secure bool) {
	c.form(&linkForm, at, key, &url)
	if secure && markup.IsInsecure(url) {
		c.reportText(ruleInsecureAsset, at, key, url, notSecure)
	}
}

// calledURL checks the scheme of a notice or link. It is no asset, so http is only a warning.
func (c *checker) calledURL(at *place, key, url string, secure bool) {
	if secure && markup.IsInsecure(url) {
		c.reportText(ruleInsecureURL, at, key, url, notSecure)
	}
}

// vast checks what the outline of a bid's VAST says against the bid and its player, which may have no terms.
func (c *checker) vast(at *place, b *Bid, player *playerTerms, t *terms) {
	outline := markup.OutlineOf(b.GetAdM())
	if outline.Skippable && !slices.Contains(b.Attr, AttrHasSkipButton) {
		c.report(ruleSkippable, at, "attr", "lacks 16, but the VAST has a skipoffset")
	}
	c.vastDocument(at, "adm", b.GetAdM(), outline)
	switch protocol, known := protocolOf(outline); {
	case !known || !c.wants(ruleVAST):
	case b.Protocol != nil && *b.Protocol != protocol:
		c.report(ruleVAST, at, "adm", "is "+protocol.String()+", which is not what protocol says")
	case b.Protocol == nil && t != nil && len(player.protocols) > 0 && !hasNumber(&t.listSearcher, player.protocols, protocol):
		c.report(ruleVAST, at.citing(player.section), "adm", "is "+protocol.String()+", which is not in the impression's protocols")
	}
}

// vastDocument checks that VAST has an ad, a version and an end.
func (c *checker) vastDocument(at *place, key, text string, outline markup.Outline) {
	switch {
	case !outline.Inline && !outline.Wrapper:
		if outline.Standard == "VAST" {
			c.report(ruleVAST, at, key, "is a VAST document without an ad")
		}
	case outline.Version == "":
		c.report(ruleVAST, at, key, "has no version on its root element")
	case markup.IsCutShort(text):
		c.report(ruleVAST, at, key, "is cut short: its root element has no end tag")
	}
}

var vastProtocols = [...]struct {
	standard, version string
	inline, wrapper   MediaCreativeSubtype
}{
	{"VAST", "2.0", CreativeVAST20, CreativeVAST20Wrapper},
	{"VAST", "3.0", CreativeVAST30, CreativeVAST30Wrapper},
	{"VAST", "4.0", CreativeVAST40, CreativeVAST40Wrapper},
	{"VAST", "4.1", CreativeVAST41, CreativeVAST41Wrapper},
	{"VAST", "4.2", CreativeVAST42, CreativeVAST42Wrapper},
	{"VAST", "4.3", CreativeVAST43, CreativeVAST43Wrapper},
	{"DAAST", "1.0", CreativeDAAST10, CreativeDAAST10Wrapper},
}

func protocolOf(outline markup.Outline) (protocol MediaCreativeSubtype, known bool) {
	if !outline.Inline && !outline.Wrapper {
		return 0, false
	}
	for _, p := range vastProtocols {
		if p.standard == outline.Standard && strings.HasPrefix(outline.Version, p.version) {
			if outline.Wrapper {
				return p.wrapper, true
			}
			return p.inline, true
		}
	}
	return 0, false
}
