package contender

import (
	"bytes"
	"fmt"
	"unsafe"

	"github.com/buger/jsonparser"

	"github.com/rtbench/rtbench/bench/internal/schema"
	"github.com/rtbench/rtbench/bench/internal/schema/subset"
)

func jsonParser() []*Contender {
	return []*Contender{{
		Name:     "jsonparser",
		Module:   "github.com/buger/jsonparser",
		Settings: "mapping code over ObjectEach and ArrayEach; struct and its slices reused",
		Memory:   ZeroCopy,
		Decoders: []Decoder{{schema.SubsetRequest, func() DecodeFunc {
			var req subset.Request
			return func(doc []byte) (any, error) {
				req = subset.Request{Imp: req.Imp[:0], Cur: req.Cur[:0]}
				return &req, span{doc, jsonparser.Object}.request(&req)
			}
		}}},
	}}
}

// A span is the text of one value, as jsonparser hands it out.
type span struct {
	text []byte
	kind jsonparser.ValueType
}

func (s span) request(req *subset.Request) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "id":
			return v.string(&req.ID)
		case "imp":
			return v.elements(func(v span) error {
				req.Imp = append(req.Imp, subset.Imp{})
				return v.imp(&req.Imp[len(req.Imp)-1])
			})
		case "site":
			req.Site = new(subset.Site)
			return v.site(req.Site)
		case "app":
			req.App = new(subset.App)
			return v.app(req.App)
		case "device":
			return v.device(&req.Device)
		case "user":
			return v.stringMember("id", &req.User.ID)
		case "regs":
			return v.members(func(key []byte, v span) error {
				if string(key) == "coppa" {
					return v.int(&req.Regs.COPPA)
				}
				return nil
			})
		case "at":
			return v.int(&req.AT)
		case "tmax":
			return v.int(&req.TMax)
		case "cur":
			return v.strings(&req.Cur)
		}
		return nil
	})
}

func (s span) imp(imp *subset.Imp) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "id":
			return v.string(&imp.ID)
		case "banner":
			imp.Banner = new(subset.Banner)
			return v.banner(imp.Banner)
		case "video":
			imp.Video = new(subset.Video)
			return v.video(imp.Video)
		case "tagid":
			return v.string(&imp.TagID)
		case "bidfloor":
			return v.float(&imp.BidFloor)
		case "bidfloorcur":
			return v.string(&imp.BidFloorCur)
		}
		return nil
	})
}

func (s span) banner(banner *subset.Banner) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "w":
			return v.int(&banner.W)
		case "h":
			return v.int(&banner.H)
		}
		return nil
	})
}

func (s span) video(video *subset.Video) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "mimes":
			return v.strings(&video.MIMEs)
		case "maxduration":
			return v.int(&video.MaxDuration)
		}
		return nil
	})
}

func (s span) site(site *subset.Site) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "domain":
			return v.string(&site.Domain)
		case "page":
			return v.string(&site.Page)
		case "publisher":
			return v.stringMember("id", &site.Publisher.ID)
		}
		return nil
	})
}

func (s span) app(app *subset.App) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "id":
			return v.string(&app.ID)
		case "bundle":
			return v.string(&app.Bundle)
		case "publisher":
			return v.stringMember("id", &app.Publisher.ID)
		}
		return nil
	})
}

func (s span) device(device *subset.Device) error {
	return s.members(func(key []byte, v span) error {
		switch string(key) {
		case "ua":
			return v.string(&device.UA)
		case "ip":
			return v.string(&device.IP)
		case "ifa":
			return v.string(&device.IFA)
		case "devicetype":
			return v.int(&device.DeviceType)
		case "geo":
			return v.stringMember("country", &device.Geo.Country)
		}
		return nil
	})
}

// stringMember reads one member of an object, and does not look at those after it.
func (s span) stringMember(key string, dst *string) error {
	text, kind, _, err := jsonparser.Get(s.text, key)
	if kind == jsonparser.NotExist || kind == jsonparser.Null {
		return nil
	}
	if err != nil {
		return err
	}
	return span{text, kind}.string(dst)
}

func (s span) want(kind jsonparser.ValueType) error {
	if s.kind != kind {
		return fmt.Errorf("found %v, want %v", s.kind, kind)
	}
	return nil
}

// members visits the members that are not null.
func (s span) members(visit func(key []byte, v span) error) error {
	if err := s.want(jsonparser.Object); err != nil {
		return err
	}
	return jsonparser.ObjectEach(s.text, func(key, text []byte, kind jsonparser.ValueType, _ int) error {
		if kind == jsonparser.Null {
			return nil
		}
		return visit(key, span{text, kind})
	})
}

func (s span) elements(visit func(span) error) error {
	if err := s.want(jsonparser.Array); err != nil {
		return err
	}
	_, err := jsonparser.ArrayEachErr(s.text, func(text []byte, kind jsonparser.ValueType, _ int, err error) error {
		if err != nil {
			return err
		}
		return visit(span{text, kind})
	})
	return err
}

func (s span) strings(dst *[]string) error {
	return s.elements(func(v span) error {
		*dst = append(*dst, "")
		return v.string(&(*dst)[len(*dst)-1])
	})
}

func (s span) string(dst *string) (err error) {
	if bytes.IndexByte(s.text, '\\') < 0 {
		*dst = unsafe.String(unsafe.SliceData(s.text), len(s.text))
	} else if *dst, err = jsonparser.ParseString(s.text); err != nil {
		return err
	}
	return s.want(jsonparser.String)
}

func (s span) int(dst *int) error {
	n, err := jsonparser.ParseInt(s.text)
	*dst = int(n)
	return err
}

func (s span) float(dst *float64) (err error) {
	*dst, err = jsonparser.ParseFloat(s.text)
	return err
}
