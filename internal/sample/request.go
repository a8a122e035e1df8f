package sample

import (
	"fmt"
	"strconv"
)

// An auction holds the facts on which a request and its response must agree.
type auction struct {
	kind  Kind
	id    string
	slots []slot
}

type slot struct {
	id    string
	size  size
	floor float64 // below maxFloorCents, like every deal's
	deals []string
}

type size struct{ w, h int }

const maxFloorCents = 900

var bannerSizes = []size{{300, 250}, {728, 90}, {320, 50}, {160, 600}, {970, 250}, {300, 600}, {336, 280}}

func (g *Generator) auction(kind Kind) auction {
	a := auction{kind: kind, id: g.uuid()}
	count := 1
	if kind == Web || kind == CTV {
		count = pick(g, 1, 1, 1, 2, 2, 3, 5)
	}
	for i := range count {
		s := slot{id: strconv.Itoa(i + 1), size: pick(g, bannerSizes...), floor: g.price(1, maxFloorCents)}
		if kind == CTV || kind == DOOH {
			s.size = size{1920, 1080}
		}
		for range pick(g, 0, 0, 0, 1, 2, 4) {
			s.deals = append(s.deals, "deal-"+g.token(8, 12))
		}
		a.slots = append(a.slots, s)
	}
	return a
}

func (g *Generator) request(a auction) object {
	var imps array
	for _, s := range a.slots {
		imps = append(imps, g.imp(a.kind, s))
	}
	place := pick(g, places...)
	personal := a.kind != DOOH
	// Some browser traffic still carries privacy signals, EIDs and the supply
	// chain where version 2.5 put them.
	legacy := a.kind == Web && g.chance(25)
	return object{
		{"id", a.id},
		{"imp", imps},
		g.channel(a.kind),
		{"device", g.device(a.kind, place)},
		{"user", when(personal, g.user(place, legacy))},
		{"test", g.maybe(20, 0)},
		{"at", pick(g, 1, 1, 1, 2)},
		{"tmax", pick(g, 80, 120, 150, 250, 300, 1000)},
		{"allimps", g.maybe(20, 0)},
		{"cur", array{"USD"}},
		{"bcat", g.maybe(70, several(g, 1, 16, func() string { return g.category(13, 23) }))},
		{"badv", g.maybe(60, several(g, 1, 10, g.domain))},
		{"bapp", when(a.kind == App, several(g, 1, 4, g.bundle))},
		{"source", g.source(legacy)},
		{"regs", g.regs(place, legacy)},
		{"ext", g.maybe(70, object{
			{"origin", object{{"dc", pick(g, "iad", "fra", "sin")}, {"received", g.timestamp()}, {"sampled", g.chance(10)}}},
			{"experiments", several(g, 0, 3, g.word)},
		})},
	}
}

// relocate returns the members for an object, inside its ext if legacy is set.
func relocate(legacy bool, members object) object {
	if legacy {
		return object{{"ext", members}}
	}
	return members
}

func (g *Generator) source(legacy bool) object {
	nodes := several(g, 1, 3, func() object {
		return object{{"asi", g.domain()}, {"sid", g.numericID()}, {"rid", g.maybe(60, g.uuid())}, {"hp", 1}}
	})
	chain := object{{"complete", 1}, {"nodes", nodes}, {"ver", "1.0"}}
	return append(object{{"fd", g.flag()}, {"tid", g.uuid()}}, relocate(legacy, object{{"schain", chain}})...)
}

func (g *Generator) regs(p place, legacy bool) object {
	signals := object{{"gdpr", 1}}
	if !p.gdpr {
		signals = object{{"gdpr", 0}, {"us_privacy", when(p.country == "USA", pick(g, "1YNN", "1YNY", "1---"))}}
		if p.country == "USA" && g.chance(60) {
			signals = append(signals, member{"gpp", "DBABLA~B" + g.token(11, 11)}, member{"gpp_sid", array{7}})
		}
	}
	return append(object{{"coppa", g.maybe(70, 0)}}, relocate(legacy, signals)...)
}

func (g *Generator) user(p place, legacy bool) object {
	eids := several(g, 1, 6, func() object {
		uid := object{
			{"id", pick(g, g.uuid(), g.token(24, 140))},
			{"atype", pick(g, 1, 1, 3)},
			{"ext", g.maybe(25, object{{"linkType", g.between(0, 2)}})},
		}
		return object{{"source", g.domain()}, {"uids", array{uid}}}
	})
	data := several(g, 1, 3, func() object {
		return object{
			{"id", g.numericID()},
			{"name", g.domain()},
			{"segment", several(g, 1, 10, func() object { return object{{"id", g.numericID()}} })},
			{"ext", object{{"segtax", pick(g, 4, 600)}}},
		}
	})
	return append(
		object{{"id", g.uuid()}, {"buyeruid", g.maybe(75, g.token(16, 36))}, {"data", g.maybe(55, data)}},
		relocate(legacy, object{{"consent", when(p.gdpr, "CP"+g.token(160, 520))}, {"eids", eids}})...)
}

// channel returns the site, app or dooh member.
func (g *Generator) channel(kind Kind) member {
	domain := g.domain()
	common := object{
		{"id", g.numericID()},
		{"name", g.phrase(1, 3)},
		{"domain", domain},
		{"publisher", object{{"id", g.numericID()}, {"name", g.phrase(2, 3)}, {"domain", g.maybe(60, g.domain())}}},
	}
	categories := several(g, 1, 3, func() string { return g.category(1, 12) })
	switch kind {
	case DOOH:
		return member{"dooh", append(common, object{
			{"venuetype", array{pick(g, "101", "201", "301")}},
			{"venuetypetax", 1},
		}...)}
	case Web, Native:
		return member{"site", append(common, object{
			{"cat", categories},
			{"page", g.pageURL(domain)},
			{"ref", g.maybe(55, g.pageURL(g.domain()))},
			{"mobile", g.flag()},
			{"privacypolicy", g.maybe(50, 1)},
			{"keywords", g.maybe(35, g.word()+","+g.word()+","+g.word())},
			{"content", g.maybe(35, g.content(kind))},
		}...)}
	}
	bundle := g.bundle()
	return member{"app", append(common, object{
		{"bundle", bundle},
		{"storeurl", "https://store.example/apps/details?id=" + bundle},
		{"cat", categories},
		{"ver", g.version()},
		{"paid", g.maybe(40, 0)},
		{"content", when(kind != App, g.content(kind))},
	}...)}
}

func (g *Generator) content(kind Kind) object {
	content := object{{"id", g.token(10, 20)}, {"title", g.phrase(2, 7)}, {"language", pick(g, "en", "de", "es")}}
	switch kind {
	case CTV:
		return append(content, object{
			{"episode", g.between(1, 24)},
			{"series", g.phrase(1, 3)},
			{"season", strconv.Itoa(g.between(1, 9))},
			{"genre", g.word()},
			{"contentrating", pick(g, "TV-G", "TV-PG", "TV-14")},
			{"livestream", g.flag()},
			{"len", g.between(600, 7200)},
			{"prodq", 1},
			{"network", object{{"id", g.numericID()}, {"name", g.phrase(1, 2)}}},
			{"channel", object{{"id", g.numericID()}, {"name", g.phrase(1, 2)}}},
		}...)
	case Audio:
		return append(content, object{
			{"artist", g.phrase(2, 2)},
			{"album", g.phrase(1, 3)},
			{"context", 3},
			{"producer", object{{"id", g.numericID()}, {"name", g.phrase(2, 2)}}},
		}...)
	}
	return content
}

func (g *Generator) bundle() string { return "example." + g.word() + "." + g.word() }

func (g *Generator) version() string {
	return fmt.Sprintf("%d.%d.%d", g.between(1, 14), g.between(0, 30), g.between(0, 9))
}
