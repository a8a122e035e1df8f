package openrtb

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// movedField describes a field of 2.6 that used to live in an ext. T is the
// field's type, a pointer or slice that is nil when absent.
//
// A value is decoded and encoded inside a carrier: a request that holds it in
// the 2.6 place and nothing else. So it gets exactly the codec's repairs.
type movedField[T any] struct {
	path   jsonpath.Path        // of the field in a carrier
	slot   func(*BidRequest) *T // the field in a carrier; creates its parent
	places []legacyPlace        // in the order in which they count; conversion writes the first
}

// legacyPlace is a path inside one ext.
type legacyPlace struct {
	ext   string // which ext, for errors
	steps jsonpath.Path
}

var (
	movedGDPR      = moved("regs.gdpr", func(r *BidRequest) **int { return &present(&r.Regs).GDPR }, "regs.ext.gdpr")
	movedUSPrivacy = moved("regs.us_privacy", func(r *BidRequest) **string { return &present(&r.Regs).USPrivacy }, "regs.ext.us_privacy")
	movedGPP       = moved("regs.gpp", func(r *BidRequest) **string { return &present(&r.Regs).GPP }, "regs.ext.gpp")
	movedGPPSID    = moved("regs.gpp_sid", func(r *BidRequest) *[]int { return &present(&r.Regs).GPPSID }, "regs.ext.gpp_sid")
	movedConsent   = moved("user.consent", func(r *BidRequest) **string { return &present(&r.User).Consent }, "user.ext.consent")
	movedEIDs      = moved("user.eids", func(r *BidRequest) *[]EID { return &present(&r.User).EIDs }, "user.ext.eids")
	movedSChain    = moved("source.schain", func(r *BidRequest) **SupplyChain { return &present(&r.Source).SChain },
		"source.ext.schain", "ext.schain")
	movedRwdd = moved("imp[0].rwdd", func(r *BidRequest) **int {
		if len(r.Imp) == 0 {
			r.Imp = make([]Imp, 1)
		}
		return &r.Imp[0].Rwdd
	}, "ext.prebid.is_rewarded_inventory", "ext.is_rewarded_inventory", "video.ext.rewarded")
)

func moved[T any](path string, slot func(*BidRequest) *T, places ...string) *movedField[T] {
	f := &movedField[T]{path: knownSteps(path), slot: slot}
	for _, place := range places {
		owner, inside, _ := strings.Cut(place, "ext.")
		f.places = append(f.places, legacyPlace{ext: owner + "ext", steps: knownSteps(inside)})
	}
	return f
}

func knownSteps(path string) jsonpath.Path {
	steps, err := jsonpath.Parse(nil, path)
	if err != nil {
		panic(err)
	}
	for i := range steps {
		steps[i].AnyCase = true
	}
	return steps
}

// present returns *p, which it creates if it is nil.
func present[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

func isAbsent[T any](v T) bool { return reflect.ValueOf(&v).Elem().IsNil() }

// read returns field or, failing that, the first value in exts, which are those of f.places.
func (f *movedField[T]) read(field T, exts ...[]byte) (T, error) {
	var err error
	for i := 0; i < len(exts) && err == nil && isAbsent(field); i++ {
		field, err = f.readPlace(f.places[i], exts[i])
	}
	return field, err
}

func (f *movedField[T]) readPlace(place legacyPlace, ext []byte) (v T, err error) {
	if err := place.check(ext); err != nil {
		return v, err
	}
	text := place.steps.Get(ext)
	if text == nil || decodePlain(&v, text) {
		return v, nil
	}
	return f.decode(place, text)
}

func (p legacyPlace) check(ext []byte) error {
	if len(ext) == 0 {
		return nil
	}
	if err := jsonrt.Check(ext); err != nil {
		return fmt.Errorf("openrtb: %s: %w", p.ext, err)
	}
	return nil
}

// decodePlain spares the usual flags and strings the trip through a carrier.
func decodePlain(field any, text []byte) bool {
	switch field := field.(type) {
	case **int:
		if string(text) == "0" || string(text) == "1" {
			*field = new(int(text[0] - '0'))
			return true
		}
	case **string:
		if inside, ok := rawjson.Inside(text); ok {
			*field = new(string(rawjson.Unescape(inside)))
			return true
		}
	}
	return false
}

func (f *movedField[T]) decode(place legacyPlace, text []byte) (v T, err error) {
	carrier := make([]byte, 0, len(text)+len(`{"regs":{"us_privacy":}}`))
	var closers []byte
	for _, step := range f.path {
		if step.Kind == jsonpath.Element {
			carrier, closers = append(carrier, '['), append(closers, ']')
		} else {
			carrier, closers = append(rawjson.AppendString(append(carrier, '{'), step.Key), ':'), append(closers, '}')
		}
	}
	start := len(carrier)
	slices.Reverse(closers)
	req, err := ParseFast(append(append(carrier, text...), closers...))
	if err != nil {
		if e, ok := errors.AsType[*Error](err); ok {
			e.Path, e.Offset = f.relocate(e.Path, place), max(e.Offset-start, 0)
		}
		return v, err
	}
	return *f.slot(req), nil
}

// relocate turns a path in the carrier into the same path in place.
func (f *movedField[T]) relocate(path string, place legacyPlace) string {
	return string(place.steps.AppendTo([]byte(place.ext))) + strings.TrimPrefix(path, f.path.String())
}

func (f *movedField[T]) encode(v T) ([]byte, error) {
	var carrier BidRequest
	*f.slot(&carrier) = v
	text, err := carrier.AppendJSON(nil)
	return f.path.Get(text), err
}
