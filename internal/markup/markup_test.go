package markup

import (
	"strings"
	"testing"
)

func TestKindOf(t *testing.T) {
	for want, texts := range map[Kind][]string{
		Unknown: {"", "opaque", "https://a.example/vast?r=<RANDOM>", `{"ad":{"assets":[]}}`, `{"type":"video"}`, `"text"`, "a < b"},
		HTML:    {"<div>", "\n<!DOCTYPE html><html>", "Text <b>ad</b>", "<!-- <VAST> --><p>", "<VASTNESS>"},
		VAST:    {"<VAST>", "\uFEFF <?xml version=\"1.0\"?>\n<!-- a > b --><VAST version='2.0'/>", "<DAAST>", "<vmap:VMAP>"},
		Native:  {`{"assets":[]}`, `{"imptrackers":[]}`, `{"assets":[{"id":1`, ` {"ver":"1.0","native":{}}`},
		Quoted:  {`"<VAST>"`, `"{\"assets\":[]}"`, `{\"assets\":[]}`, `"\u003Cdiv\u003E"`},
		Escaped: {"%3cVAST", "&lt;div&gt;"},
	} {
		for _, text := range texts {
			if got := KindOf(text); got != want {
				t.Errorf("%q is %v, want %v", text, got, want)
			}
		}
	}
}

func TestOutlineOf(t *testing.T) {
	for text, want := range map[string]Outline{
		`<?xml version="1.0"?><VAST a="version" version = '4.1'><Ad><Wrapper>`:   {Standard: "VAST", Version: "4.1", Wrapper: true},
		`<DAAST version="1.0"><Ad><InLine><Linear skipoffset="5%">`:              {Standard: "DAAST", Version: "1.0", Inline: true, Skippable: true, Linear: true},
		`<VAST><InLine><Linear><Duration> <![CDATA[01:01:14.96]]></Duration>`:    {Standard: "VAST", Inline: true, Linear: true, Seconds: 3675},
		`<VAST><InLine><Linear><Duration>00:00:15</Duration><InLine><NonLinear>`: {Standard: "VAST", Inline: true, Linear: true, NonLinear: true},
		`<VAST><Error/></VAST>`: {Standard: "VAST"},
	} {
		if got := OutlineOf(text); got != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestInsecureURLs(t *testing.T) {
	const url = "http://a.example/x"
	for want, texts := range map[use][]string{
		isLoaded: {
			`<img src="@">`, `<a href="http://b.example"><SCRIPT SRC = '@'>`, `<img src=@>`, `i.src=\"@\"`, `<link rel="stylesheet" href="@">`,
			`background:url( '@' )`, `<MediaFile type="video/mp4">@</MediaFile>`, "<ClickTracking>\n<![CDATA[ @ ]]>",
			`<link href="@" REL=Stylesheet>`, `<!-- http://b.example --><img src="@">`,
		},
		isMentioned: {
			`<a href="@">`, `<ClickThrough><![CDATA[@]]>`, `<p>See @`, `window.open("@")`, `<img data-page="@">`,
			`sdk.openUrl("@")`, `new URL("@")`, `<link rel="canonical" href="@/icon"><p class="icon">`, `<!-- <img src="@"><img src="@"> -->`,
		},
		isIgnored: {
			`<a xmlns:b="@" xsi:noNamespaceSchemaLocation="@">`, `<img src="https://t.example/?u=@&amp;v=@">`, `<img src="https://t.example/r/@">`,
			`<!DOCTYPE html PUBLIC "x" "http://www.w3.org/TR/html4/strict.dtd">`, `s.src="http://"+host`,
		},
	} {
		for _, text := range texts {
			loaded, other := InsecureURLs(strings.ReplaceAll(text, "@", url))
			if strings.HasPrefix(loaded, url) != (want == isLoaded) || want != isLoaded && (loaded != "" || (other != "") != (want == isMentioned)) {
				t.Errorf("%s: got %q and %q", text, loaded, other)
			}
		}
	}
}

func isKnown(name string) bool { return name == "PRICE" || name == "ID" }

func TestBadMacro(t *testing.T) {
	for text, want := range map[string]string{
		"${AUCTION_PRICE}${AUCTION_ID:B64}":                        "",
		"${GDPR} ${ACCOUNT_ID} ${auctionId} &AUCTION_ID=1 [CACHE]": "",
		"a=${AUCTION_ID}&b=${AUCTION_PRIZE}":                       "${AUCTION_PRIZE}",
		"${auction_price}":                                         "${auction_price}",
		"${AUCTION PRICE}":                                         "${AUCTION PRICE}",
		"${ AUCTION_PRICE }":                                       "${ AUCTION_PRICE }",
		"${ACUTION_PRICE}":                                         "${ACUTION_PRICE}",
		"${AUCTION_PRICE&a=1":                                      "${AUCTION_PRICE&a=1",
		"{AUCTION_PRICE}":                                          "AUCTION_PRICE",
		"$(AUCTION_PRICE)":                                         "AUCTION_PRICE",
		"%24%7BAUCTION_ID%7D":                                      "AUCTION_ID",
	} {
		if got := BadMacro(text, isKnown); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add(`<?xml?><!-- --><VAST version="2"><InLine><Linear a='b'><Error><![CDATA[http://a]]> ${AUCTION_ID:B} {AUCTION_ID}`)
	f.Add(`{"a":"<img src=\"http:\/\/a\">","link":1}`)
	f.Fuzz(func(t *testing.T, text string) {
		loaded, other := InsecureURLs(text)
		parts := []string{loaded, other, BadMacro(text, isKnown)}
		if KindOf(text) == VAST {
			parts = append(parts, OutlineOf(text).Version)
		}
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q is not in the text", part)
			}
		}
	})
}
