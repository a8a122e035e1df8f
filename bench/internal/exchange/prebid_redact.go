package exchange

import (
	"bytes"
	"encoding/json"
	"math"
	"net/netip"

	"github.com/prebid/openrtb/v20/openrtb2"

	"github.com/rtbench/rtbench/openrtb"
)

// These functions apply rtbench's default policy to prebid's types.

func redactUser(u *openrtb2.User) {
	u.ID, u.BuyerUID, u.CustomData, u.EIDs = "", "", "", nil
	u.Yob, u.Gender, u.Keywords, u.KwArray, u.Data = 0, "", "", nil, nil
}

func redactDevice(d *openrtb2.Device) {
	d.IFA, d.IP, d.IPv6 = "", truncateIP(d.IP), truncateIP(d.IPv6)
	d.DIDSHA1, d.DIDMD5, d.DPIDSHA1, d.DPIDMD5, d.MACSHA1, d.MACMD5 = "", "", "", "", "", ""
}

func redactGeo(g *openrtb2.Geo) {
	g.Lat, g.Lon, g.ZIP, g.Accuracy = coarsen(g.Lat), coarsen(g.Lon), "", 0
}

func coarsen(degrees *float64) *float64 {
	if degrees == nil || math.Abs(*degrees) > 360 {
		return nil
	}
	return new(math.Round(*degrees*100) / 100)
}

var sixToFour = netip.MustParsePrefix("2002::/16")

// truncateIP keeps 48 bits of an IPv6 address, and 24 of an IPv4 one wherever it is.
func truncateIP(ip string) string {
	if ip == "" {
		return ""
	}
	addr, err := netip.ParseAddr(ip)
	if err != nil {
		return ""
	}
	bits := 48
	switch {
	case addr.Is4():
		bits = 24
	case addr.Is4In6():
		bits = 96 + 24
	case sixToFour.Contains(addr):
		bits = 16 + 24
	}
	return netip.PrefixFrom(addr, bits).Masked().Addr().String()
}

// A scrubber lends rtbench's redaction of ext to prebid's types, so that both
// sides give the same output and pay the same for it. The alternative, a round
// trip through a map, would be far slower.
type scrubber struct {
	inOther, inImp, inUser, inUserGeo, inDevice, inDeviceGeo extSlot
	native                                                   *openrtb.BidRequest // holds one native request

	copying bool // the walk owns what it visits, and so may write to it
	changed bool // it has met something that redaction changes
}

// An extSlot is the place of one ext in an otherwise empty request. What a name
// such as "id" means depends on that place.
type extSlot struct {
	shell *openrtb.BidRequest
	ext   *json.RawMessage
}

func newScrubber() *scrubber {
	other := new(openrtb.BidRequest)
	imp := &openrtb.BidRequest{Imp: make([]openrtb.Imp, 1)}
	user := &openrtb.BidRequest{User: new(openrtb.User)}
	userGeo := &openrtb.BidRequest{User: &openrtb.User{Geo: new(openrtb.Geo)}}
	device := &openrtb.BidRequest{Device: new(openrtb.Device)}
	deviceGeo := &openrtb.BidRequest{Device: &openrtb.Device{Geo: new(openrtb.Geo)}}
	return &scrubber{
		inOther:     extSlot{other, &other.Ext},
		inImp:       extSlot{imp, &imp.Imp[0].Ext},
		inUser:      extSlot{user, &user.User.Ext},
		inUserGeo:   extSlot{userGeo, &userGeo.User.Geo.Ext},
		inDevice:    extSlot{device, &device.Device.Ext},
		inDeviceGeo: extSlot{deviceGeo, &deviceGeo.Device.Geo.Ext},
		native:      &openrtb.BidRequest{Imp: []openrtb.Imp{{Native: new(openrtb.Native)}}},
	}
}

func (s *scrubber) ext(ext *json.RawMessage)    { s.scrub(s.inOther, ext) }
func (s *scrubber) impExt(ext *json.RawMessage) { s.scrub(s.inImp, ext) }

func (s *scrubber) scrub(slot extSlot, ext *json.RawMessage) {
	if len(*ext) == 0 {
		return
	}
	*slot.ext = *ext
	openrtb.Redact(slot.shell, policy)
	if s.changed = s.changed || !bytes.Equal(*slot.ext, *ext); s.copying {
		*ext = *slot.ext
	}
}

func (s *scrubber) nativeRequest(request *string) {
	native := s.native.Imp[0].Native
	native.Request = *request
	openrtb.Redact(s.native, policy)
	if s.changed = s.changed || native.Request != *request; s.copying {
		*request = native.Request
	}
}
