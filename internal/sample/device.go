package sample

import (
	"fmt"
	"strconv"
)

type place struct {
	country, region, city, zip, language string
	lat, lon                             int // ten-thousandths of a degree
	gdpr                                 bool
}

var places = []place{
	{"USA", "CO", "Denver", "80202", "en", 397392, -1049903, false},
	{"USA", "GA", "Atlanta", "30303", "en", 337490, -843880, false},
	{"USA", "OR", "Portland", "97204", "en", 455152, -1226784, false},
	{"BRA", "SP", "São Paulo", "01310", "pt", -235505, -466333, false},
	{"JPN", "27", "Osaka", "530-0001", "ja", 346937, 1355023, false},
	{"DEU", "NW", "Düsseldorf", "40213", "de", 512277, 67735, true},
	{"FRA", "ARA", "Lyon", "69002", "fr", 457640, 48357, true},
}

type hardware struct {
	deviceType           int
	make, model, os, osv string
	screen               size
	pxRatio              float64
	userAgent            string // with a verb for the browser's version
}

var (
	desktop = hardware{2, "Generic", "PC", "Windows", "10", size{1920, 1080}, 1,
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36"}
	android = hardware{4, "Google", "Pixel 8", "Android", "15", size{1080, 2400}, 2.625,
		"Mozilla/5.0 (Linux; Android 15; Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Mobile Safari/537.36"}
	iPhone = hardware{4, "Apple", "iPhone", "iOS", "18.2", size{1179, 2556}, 3,
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_2 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/%d.0 Mobile/15E148"}
	television = hardware{3, "Samsung", "QN90", "Tizen", "7.0", size{3840, 2160}, 1,
		"Mozilla/5.0 (SMART-TV; LINUX; Tizen 7.0) AppleWebKit/537.36 (KHTML, like Gecko) %d.0/7.0 TV Safari/537.36"}
	billboard = hardware{8, "Generic", "Panel 75", "Linux", "6.1", size{1920, 1080}, 1, "SignagePlayer/%d.0 (Linux)"}
)

func (g *Generator) device(kind Kind, p place) object {
	browser := kind == Web || kind == Native
	hw := pick(g, android, iPhone)
	switch {
	case kind == CTV:
		hw = television
	case kind == DOOH:
		hw = billboard
	case browser && g.chance(50):
		hw = desktop
	}
	release := g.between(118, 140)
	return object{
		{"geo", g.geo(p)},
		{"dnt", g.maybe(70, 0)},
		{"lmt", when(!browser, 0)},
		{"ua", fmt.Sprintf(hw.userAgent, release)},
		{"sua", when(browser && hw != iPhone, g.structuredUserAgent(hw, release))},
		{"ip", pick(g, "192.0.2.", "198.51.100.", "203.0.113.") + strconv.Itoa(g.between(1, 254))},
		{"ipv6", g.maybe(20, "2001:db8:1"+g.hex(3)+":2"+g.hex(3)+"::3"+g.hex(3))},
		{"devicetype", hw.deviceType},
		{"make", hw.make},
		{"model", hw.model},
		{"os", hw.os},
		{"osv", hw.osv},
		{"h", hw.screen.h},
		{"w", hw.screen.w},
		{"pxratio", g.maybe(70, hw.pxRatio)},
		{"js", when(browser || kind == App, 1)},
		{"language", p.language},
		{"carrier", when(kind == App, g.word())},
		{"connectiontype", g.maybe(60, pick(g, 1, 2, 6, 7))},
		{"ifa", when(!browser, g.uuid())},
		{"ext", when(!browser, object{{"ifa_type", "dpid"}, {"atts", when(hw == iPhone, 3)}})},
	}
}

func (g *Generator) geo(p place) object {
	near := func(degrees int) float64 { return float64(degrees+g.between(-900, 900)) / 10_000 }
	return object{
		{"lat", near(p.lat)},
		{"lon", near(p.lon)},
		{"type", 2},
		{"ipservice", g.maybe(50, 3)},
		{"country", p.country},
		{"region", p.region},
		{"metro", when(p.country == "USA", strconv.Itoa(g.between(500, 880)))},
		{"city", p.city},
		{"zip", g.maybe(80, p.zip)},
	}
}

func (g *Generator) structuredUserAgent(hw hardware, release int) object {
	version := array{strconv.Itoa(release), "0", strconv.Itoa(g.between(6000, 7400)), strconv.Itoa(g.between(1, 200))}
	mobile := 0
	if hw != desktop {
		mobile = 1
	}
	return object{
		{"browsers", array{
			object{{"brand", "Chromium"}, {"version", version}},
			object{{"brand", "Google Chrome"}, {"version", version}},
			object{{"brand", "Not;A=Brand"}, {"version", array{"99"}}},
		}},
		{"platform", object{{"brand", hw.os}, {"version", array{hw.osv}}}},
		{"mobile", mobile},
		{"architecture", when(hw == desktop, "x86")},
		{"source", 2},
	}
}
