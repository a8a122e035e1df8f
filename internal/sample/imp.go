package sample

func (g *Generator) imp(kind Kind, s slot) object {
	metric := object{{"type", "viewability"}, {"value", float64(g.between(5, 99)) / 100}, {"vendor", "EXCHANGE"}}
	refresh := object{{"refsettings", array{object{{"reftype", 3}, {"minint", 30}}}}, {"count", g.between(0, 6)}}
	impressions := object{{"multiplier", g.price(100, 9000)}, {"sourcetype", 1}, {"vendor", g.domain()}}
	return object{
		{"id", s.id},
		{"metric", g.maybe(30, array{metric})},
		g.medium(kind, s),
		{"pmp", when(len(s.deals) > 0, g.marketplace(s))},
		{"displaymanager", when(kind == App, g.word()+"-sdk")},
		{"displaymanagerver", when(kind == App, g.version())},
		{"instl", g.maybe(60, 0)},
		{"tagid", g.numericID()},
		{"bidfloor", s.floor},
		{"bidfloorcur", g.maybe(85, "USD")},
		{"secure", 1},
		{"rwdd", when(kind == App, g.flag())},
		{"ssai", when(kind == CTV, g.between(1, 3))},
		{"exp", g.maybe(40, pick(g, 300, 1800, 3600))},
		{"qty", when(kind == DOOH, impressions)},
		{"dt", when(kind == DOOH, g.timestamp())},
		{"refresh", when(kind == Web && g.chance(20), refresh)},
		{"ext", g.maybe(80, object{
			{"gpid", "/" + g.numericID() + "/" + g.word() + "/" + g.word()},
			{"tid", g.maybe(60, g.uuid())},
			{"skadn", when(kind == App, object{
				{"versions", array{"3.0", "4.0"}},
				{"skadnetids", several(g, 2, 20, func() string { return g.hex(10) + ".skadnetwork" })},
			})},
		})},
	}
}

func (g *Generator) marketplace(s slot) object {
	var deals array
	for _, id := range s.deals {
		deals = append(deals, object{
			{"id", id},
			{"bidfloor", g.price(50, maxFloorCents)},
			{"bidfloorcur", "USD"},
			{"at", 1},
			{"wseat", g.maybe(60, append(several(g, 0, 2, g.numericID), biddingSeat))},
		})
	}
	return object{{"private_auction", 0}, {"deals", deals}}
}

// medium returns the banner, video, audio or native member.
func (g *Generator) medium(kind Kind, s slot) member {
	switch kind {
	case CTV:
		return member{"video", g.video(s.size)}
	case Audio:
		return member{"audio", g.audio()}
	case Native:
		return member{"native", object{{"request", string(g.write(g.nativeRequest()))}, {"ver", "1.2"}}}
	}
	return member{"banner", g.banner(s.size)}
}

func (g *Generator) banner(main size) object {
	formats := array{object{{"w", main.w}, {"h", main.h}}}
	for _, other := range bannerSizes {
		if other != main && g.chance(25) {
			formats = append(formats, object{{"w", other.w}, {"h", other.h}})
		}
	}
	return object{
		{"format", formats},
		{"w", main.w},
		{"h", main.h},
		{"battr", g.maybe(55, g.blockedAttributes())},
		{"pos", g.maybe(75, pick(g, 0, 1, 3))},
		{"mimes", g.maybe(20, g.some("image/jpeg", "image/png", "text/html"))},
		{"topframe", g.maybe(65, g.flag())},
		{"api", g.maybe(50, g.some(3, 5, 6, 7))},
	}
}

func (g *Generator) blockedAttributes() array { return g.some(1, 3, 6, 8, 9, 10, 14) }

func (g *Generator) video(player size) object {
	video := object{
		{"mimes", g.some("video/mp4", "video/webm", "application/x-mpegURL")},
		{"minduration", 5},
		{"maxduration", pick(g, 30, 60, 120)},
		{"startdelay", pick(g, 0, -1, -2)},
		{"protocols", g.some(7, 2, 3, 5, 6, 8)},
		{"w", player.w},
		{"h", player.h},
		{"plcmt", 1},
		{"linearity", 1},
		{"skip", 0},
		{"battr", g.maybe(40, g.blockedAttributes())},
		{"minbitrate", g.maybe(60, 600)},
		{"maxbitrate", g.maybe(60, 12_000)},
		{"playbackmethod", array{1}},
		{"delivery", g.maybe(50, g.some(2, 1))},
		{"pos", 7},
		{"api", g.maybe(40, array{7})},
	}
	if g.chance(50) {
		return video
	}
	return append(video, object{
		{"podid", "pod-" + g.hex(4)},
		{"podseq", g.flag()},
		{"poddur", 120},
		{"maxseq", g.between(2, 6)},
		{"durfloors", g.maybe(40, array{
			object{{"maxdur", 15}, {"bidfloor", g.price(100, 400)}},
			object{{"mindur", 16}, {"bidfloor", g.price(400, maxFloorCents)}},
		})},
	}...)
}

func (g *Generator) audio() object {
	return object{
		{"mimes", g.some("audio/mpeg", "audio/aac", "audio/ogg")},
		{"minduration", 10},
		{"maxduration", pick(g, 30, 60)},
		{"protocols", g.some(7, 3, 9, 10)},
		{"startdelay", pick(g, 0, -1)},
		{"minbitrate", 64},
		{"companionad", g.maybe(50, array{object{{"w", 640}, {"h", 640}, {"id", "cover"}}})},
		{"feed", g.between(1, 3)},
		{"stitched", g.flag()},
		{"nvol", g.maybe(40, g.between(0, 3))},
	}
}

func (g *Generator) nativeRequest() object {
	return object{
		{"ver", "1.2"},
		{"context", 1},
		{"plcmttype", g.between(1, 4)},
		{"plcmtcnt", 1},
		{"assets", array{
			object{{"id", 1}, {"required", 1}, {"title", object{{"len", pick(g, 90, 140)}}}},
			object{{"id", 2}, {"required", 1}, {"img", object{{"type", 3}, {"wmin", 600}, {"hmin", 314}}}},
			object{{"id", 3}, {"required", g.flag()}, {"data", object{{"type", 2}, {"len", 200}}}},
		}},
		{"eventtrackers", array{object{{"event", 1}, {"methods", g.some(1, 2)}}}},
		{"privacy", g.maybe(50, 1)},
	}
}
