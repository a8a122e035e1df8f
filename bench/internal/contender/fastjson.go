package contender

import (
	"github.com/valyala/fastjson"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/schema/subset"
	"github.com/rtbench/rtbench/internal/mem"
)

func fastJSON() []*Contender {
	return []*Contender{{
		Name:     "fastjson",
		Module:   "github.com/valyala/fastjson",
		Settings: "mapping code over one reused Parser, into whose copy strings point; struct, its slices and its objects reused",
		Memory:   Arena,
		Decoders: []Decoder{{schema.SubsetRequest, func() DecodeFunc { return new(fastMapper).decode }}},
	}}
}

// A fastMapper fills the subset from fastjson's tree, and allocates nothing once warm.
type fastMapper struct {
	parser  fastjson.Parser
	req     subset.Request
	site    subset.Site
	app     subset.App
	banners []subset.Banner
	videos  []subset.Video
	texts   []string
}

func (m *fastMapper) decode(doc []byte) (any, error) {
	v, err := m.parser.ParseBytes(doc)
	if err != nil {
		return nil, err
	}
	if _, err := v.Object(); err != nil {
		return nil, err
	}
	m.banners, m.videos, m.texts = m.banners[:0], m.videos[:0], m.texts[:0]
	device := v.Get("device")
	m.req = subset.Request{
		ID:  fastString(v, "id"),
		Imp: m.req.Imp[:0],
		Device: subset.Device{
			UA:         fastString(device, "ua"),
			IP:         fastString(device, "ip"),
			IFA:        fastString(device, "ifa"),
			DeviceType: device.GetInt("devicetype"),
			Geo:        subset.Geo{Country: fastString(device, "geo", "country")},
		},
		User: subset.Party{ID: fastString(v, "user", "id")},
		Regs: subset.Regs{COPPA: v.GetInt("regs", "coppa")},
		AT:   v.GetInt("at"),
		TMax: v.GetInt("tmax"),
		Cur:  m.strings(v, "cur"),
	}
	for _, imp := range v.GetArray("imp") {
		m.req.Imp = append(m.req.Imp, m.imp(imp))
	}
	if site := fastObject(v, "site"); site != nil {
		m.site = subset.Site{Domain: fastString(site, "domain"), Page: fastString(site, "page"), Publisher: fastPublisher(site)}
		m.req.Site = &m.site
	}
	if app := fastObject(v, "app"); app != nil {
		m.app = subset.App{ID: fastString(app, "id"), Bundle: fastString(app, "bundle"), Publisher: fastPublisher(app)}
		m.req.App = &m.app
	}
	return &m.req, nil
}

func (m *fastMapper) imp(v *fastjson.Value) subset.Imp {
	imp := subset.Imp{
		ID:          fastString(v, "id"),
		TagID:       fastString(v, "tagid"),
		BidFloor:    v.GetFloat64("bidfloor"),
		BidFloorCur: fastString(v, "bidfloorcur"),
	}
	if banner := fastObject(v, "banner"); banner != nil {
		m.banners = append(m.banners, subset.Banner{W: banner.GetInt("w"), H: banner.GetInt("h")})
		imp.Banner = &m.banners[len(m.banners)-1]
	}
	if video := fastObject(v, "video"); video != nil {
		m.videos = append(m.videos, subset.Video{MIMEs: m.strings(video, "mimes"), MaxDuration: video.GetInt("maxduration")})
		imp.Video = &m.videos[len(m.videos)-1]
	}
	return imp
}

func (m *fastMapper) strings(v *fastjson.Value, key string) []string {
	start := len(m.texts)
	for _, element := range v.GetArray(key) {
		m.texts = append(m.texts, fastString(element))
	}
	return m.texts[start:len(m.texts):len(m.texts)]
}

func fastPublisher(v *fastjson.Value) subset.Party {
	return subset.Party{ID: fastString(v, "publisher", "id")}
}

func fastObject(v *fastjson.Value, key string) *fastjson.Value {
	if v = v.Get(key); v == nil || v.Type() != fastjson.TypeObject {
		return nil
	}
	return v
}

func fastString(v *fastjson.Value, keys ...string) string {
	return mem.AsString(v.GetStringBytes(keys...))
}
