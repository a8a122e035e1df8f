package contender

import (
	"unsafe"

	"github.com/minio/simdjson-go"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/schema/subset"
)

func simdJSON() []*Contender {
	var unavailable string
	if !simdjson.SupportedCPU() {
		unavailable = "simdjson-go needs an amd64 CPU with AVX2 and CLMUL"
	}
	options := []simdjson.ParserOption{simdjson.WithCopyStrings(false)}
	return []*Contender{{
		Name:        "simdjson-go",
		Module:      "github.com/minio/simdjson-go",
		Settings:    "mapping code over a reused tape, WithCopyStrings(false); struct and its slices reused",
		Memory:      ZeroCopy,
		Unavailable: unavailable,
		Decoders: []Decoder{{schema.SubsetRequest, func() DecodeFunc {
			var t tape
			var req subset.Request
			return func(doc []byte) (any, error) {
				req = subset.Request{Imp: req.Imp[:0], Cur: req.Cur[:0]}
				if t.parse(doc, options) {
					t.request(&req)
				}
				return &req, t.err
			}
		}}},
	}}
}

// A tape walks a parsed document. Each method consumes the current value, and
// after an error none does anything.
type tape struct {
	parsed *simdjson.ParsedJson
	iters  [6]simdjson.Iter // one for each level of the subset
	depth  int
	err    error
}

func (t *tape) parse(doc []byte, options []simdjson.ParserOption) bool {
	if t.parsed, t.err = simdjson.Parse(doc, t.parsed, options...); t.err != nil {
		return false
	}
	t.depth = 0
	t.iters[0] = t.parsed.Iter()
	t.iters[0].AdvanceInto() // to the root
	t.iters[0].AdvanceInto() // to its value
	return true
}

func (t *tape) request(req *subset.Request) {
	for key := range t.members {
		switch string(key) {
		case "id":
			req.ID = t.string()
		case "imp":
			for range t.elements {
				req.Imp = append(req.Imp, t.imp())
			}
		case "site":
			req.Site = t.site()
		case "app":
			req.App = t.app()
		case "device":
			req.Device = t.device()
		case "user":
			req.User.ID = t.stringMember("id")
		case "regs":
			for key := range t.members {
				if string(key) == "coppa" {
					req.Regs.COPPA = t.int()
				}
			}
		case "at":
			req.AT = t.int()
		case "tmax":
			req.TMax = t.int()
		case "cur":
			req.Cur = t.appendStrings(req.Cur)
		}
	}
}

func (t *tape) imp() (imp subset.Imp) {
	for key := range t.members {
		switch string(key) {
		case "id":
			imp.ID = t.string()
		case "banner":
			imp.Banner = t.banner()
		case "video":
			imp.Video = t.video()
		case "tagid":
			imp.TagID = t.string()
		case "bidfloor":
			imp.BidFloor, t.err = t.iters[t.depth].Float()
		case "bidfloorcur":
			imp.BidFloorCur = t.string()
		}
	}
	return imp
}

func (t *tape) banner() *subset.Banner {
	banner := new(subset.Banner)
	for key := range t.members {
		switch string(key) {
		case "w":
			banner.W = t.int()
		case "h":
			banner.H = t.int()
		}
	}
	return banner
}

func (t *tape) video() *subset.Video {
	video := new(subset.Video)
	for key := range t.members {
		switch string(key) {
		case "mimes":
			video.MIMEs = t.appendStrings(nil)
		case "maxduration":
			video.MaxDuration = t.int()
		}
	}
	return video
}

func (t *tape) site() *subset.Site {
	site := new(subset.Site)
	for key := range t.members {
		switch string(key) {
		case "domain":
			site.Domain = t.string()
		case "page":
			site.Page = t.string()
		case "publisher":
			site.Publisher.ID = t.stringMember("id")
		}
	}
	return site
}

func (t *tape) app() *subset.App {
	app := new(subset.App)
	for key := range t.members {
		switch string(key) {
		case "id":
			app.ID = t.string()
		case "bundle":
			app.Bundle = t.string()
		case "publisher":
			app.Publisher.ID = t.stringMember("id")
		}
	}
	return app
}

func (t *tape) device() (device subset.Device) {
	for key := range t.members {
		switch string(key) {
		case "ua":
			device.UA = t.string()
		case "ip":
			device.IP = t.string()
		case "ifa":
			device.IFA = t.string()
		case "devicetype":
			device.DeviceType = t.int()
		case "geo":
			device.Geo.Country = t.stringMember("country")
		}
	}
	return device
}

func (t *tape) stringMember(name string) string {
	for key := range t.members {
		if string(key) == name {
			return t.string()
		}
	}
	return ""
}

// members makes each member that is not null the current value in turn.
func (t *tape) members(yield func(key []byte) bool) {
	var object simdjson.Object
	_, t.err = t.iters[t.depth].Object(&object)
	t.depth++
	for t.err == nil {
		var key []byte
		var kind simdjson.Type
		key, kind, t.err = object.NextElementBytes(&t.iters[t.depth])
		if kind == simdjson.TypeNone || kind != simdjson.TypeNull && !yield(key) {
			break
		}
	}
	t.depth--
}

// elements makes each element the current value in turn.
func (t *tape) elements(yield func() bool) {
	var array simdjson.Array
	if _, t.err = t.iters[t.depth].Array(&array); t.err != nil {
		return
	}
	t.depth++
	t.iters[t.depth] = array.Iter()
	for t.err == nil && t.iters[t.depth].Advance() != simdjson.TypeNone {
		if !yield() {
			break
		}
	}
	t.depth--
}

func (t *tape) appendStrings(dst []string) []string {
	for range t.elements {
		dst = append(dst, t.string())
	}
	return dst
}

func (t *tape) string() string {
	var text []byte
	text, t.err = t.iters[t.depth].StringBytes()
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (t *tape) int() int {
	var n int64
	n, t.err = t.iters[t.depth].Int()
	return int(n)
}
