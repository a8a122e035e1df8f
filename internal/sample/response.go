package sample

import (
	"fmt"
	"strings"
)

// biddingSeat is the seat of every bid, which every deal admits.
const biddingSeat = "4417"

// response answers every slot with markup of about markupSize bytes.
func (g *Generator) response(a auction, markupSize int) object {
	var bids array
	for _, s := range a.slots {
		bids = append(bids, g.bid(a.kind, s, markupSize))
	}
	return object{
		{"id", a.id},
		{"seatbid", array{object{{"bid", bids}, {"seat", biddingSeat}, {"group", g.maybe(30, 0)}}}},
		{"bidid", g.maybe(70, g.hex(24))},
		{"cur", "USD"},
		{"ext", g.maybe(30, object{{"elapsed_ms", g.between(2, 90)}})},
	}
}

func (g *Generator) bid(kind Kind, s slot, markupSize int) object {
	var markup string
	var markupType int
	switch kind {
	case CTV:
		markup, markupType = g.vast("video/mp4", markupSize), 2
	case Audio:
		markup, markupType = g.vast("audio/mpeg", markupSize), 3
	case Native:
		markup, markupType = string(g.write(g.nativeResponse())), 4
	default:
		markup, markupType = g.html(s.size, markupSize), 1
	}
	var deal value
	if len(s.deals) > 0 {
		deal = g.maybe(60, pick(g, s.deals...))
	}
	timed := kind == CTV || kind == Audio
	sized := kind != Audio && kind != Native
	return object{
		{"id", g.uuid()},
		{"impid", s.id},
		{"price", g.price(maxFloorCents, 3*maxFloorCents)},
		{"nurl", g.maybe(70, g.tracker("win")+"&price=${AUCTION_PRICE}")},
		{"burl", g.maybe(50, g.tracker("bill")+"&price=${AUCTION_PRICE}&cur=${AUCTION_CURRENCY}")},
		{"lurl", g.maybe(30, g.tracker("loss")+"&reason=${AUCTION_LOSS}")},
		{"adm", markup},
		{"adid", g.maybe(50, g.numericID())},
		// Requests block neither these domains nor these categories.
		{"adomain", array{g.word() + "-brand.example"}},
		{"cat", g.maybe(60, array{g.category(1, 12)})},
		{"cid", g.numericID()},
		{"crid", g.token(8, 20)},
		{"protocol", when(timed, 7)},
		{"dealid", deal},
		{"w", when(sized, s.size.w)},
		{"h", when(sized, s.size.h)},
		{"exp", g.maybe(40, 300)},
		{"dur", when(timed, 15)},
		{"mtype", markupType},
		{"ext", g.maybe(50, object{{"advertiser", g.phrase(1, 2)}, {"line", g.between(1, 900_000)}})},
	}
}

func (g *Generator) tracker(event string) string {
	return fmt.Sprintf("https://t.%s/%s?id=%s&d=%s", g.domain(), event, g.hex(16), g.token(20, 120))
}

func (g *Generator) html(frame size, length int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<div class=\"ad\" style=\"width:%dpx;height:%dpx\">\n", frame.w, frame.h)
	for b.Len() < length {
		switch g.between(0, 3) {
		case 0:
			fmt.Fprintf(&b, "<a href=\"%s\" target=\"_blank\"><span class=\"%s\">%s</span></a>\n", g.tracker("click"), g.word(), g.phrase(3, 9))
		case 1:
			fmt.Fprintf(&b, "<img src=\"%s\" width=\"1\" height=\"1\" alt=\"\"/>\n", g.tracker("view"))
		case 2:
			fmt.Fprintf(&b, "<style>.%s{position:absolute;top:%dpx;color:#%s;font:14px \"Helvetica Neue\",sans-serif}</style>\n", g.word(), g.between(0, frame.h), g.hex(6))
		default:
			fmt.Fprintf(&b, "<script>\n\t(function(w){var c={\"slot\":\"%s\"};if(w.top!==w&&/\\bsafe\\b/.test(w.name)){new Image().src=\"%s\"+c.slot}})(window);\n</script>\n", g.token(8, 16), g.tracker("frame"))
		}
	}
	b.WriteString("</div>")
	return b.String()
}

func (g *Generator) vast(mime string, length int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<VAST version=\"4.0\">\n<Ad id=\"%s\"><InLine>\n", g.numericID())
	fmt.Fprintf(&b, "\t<AdSystem>%s</AdSystem><AdTitle>%s</AdTitle>\n", g.word(), g.phrase(2, 5))
	fmt.Fprintf(&b, "\t<Impression><![CDATA[%s]]></Impression>\n", g.tracker("impression"))
	b.WriteString("\t<Creatives><Creative><Linear><Duration>00:00:15</Duration>\n")
	fmt.Fprintf(&b, "\t<MediaFiles><MediaFile delivery=\"progressive\" type=\"%s\"><![CDATA[https://cdn.%s/%s]]></MediaFile></MediaFiles>\n\t<TrackingEvents>\n", mime, g.domain(), g.hex(32))
	for b.Len() < length {
		event := pick(g, "start", "firstQuartile", "midpoint", "thirdQuartile", "complete", "mute", "pause")
		fmt.Fprintf(&b, "\t\t<Tracking event=\"%s\"><![CDATA[%s]]></Tracking>\n", event, g.tracker(event))
	}
	b.WriteString("\t</TrackingEvents></Linear></Creative></Creatives>\n</InLine></Ad>\n</VAST>")
	return b.String()
}

func (g *Generator) nativeResponse() object {
	return object{
		{"ver", "1.2"},
		{"assets", array{
			object{{"id", 1}, {"title", object{{"text", g.phrase(3, 6)}}}},
			object{{"id", 2}, {"img", object{{"url", "https://cdn." + g.domain() + "/" + g.hex(20) + ".jpg"}, {"w", 1200}, {"h", 628}}}},
			object{{"id", 3}, {"data", object{{"value", g.phrase(6, 12)}}}},
		}},
		{"link", object{{"url", g.pageURL(g.domain())}, {"clicktrackers", array{g.tracker("click")}}}},
		{"eventtrackers", array{object{{"event", 1}, {"method", 1}, {"url", g.tracker("impression")}}}},
	}
}
