package exchange

import (
	"encoding/json"
	"math"
	"net/netip"

	"github.com/prebid/openrtb/v20/openrtb2"

	"github.com/rtbench/rtbench/openrtb"
)

// These functions apply rtbench's default policy to prebid's types.

func redactUser(u *openrtb2.User) {
	if u == nil {
		return
	}
	u.ID, u.BuyerUID, u.CustomData, u.EIDs = "", "", "", nil
	u.Yob, u.Gender, u.Keywords, u.KwArray, u.Data = 0, "", "", nil, nil
	redactGeo(u.Geo)
}

func redactDevice(d *openrtb2.Device) {
	if d == nil {
		return
	}
	d.IFA, d.IP, d.IPv6 = "", truncateIP(d.IP), truncateIP(d.IPv6)
	d.DIDSHA1, d.DIDMD5, d.DPIDSHA1, d.DPIDMD5, d.MACSHA1, d.MACMD5 = "", "", "", "", "", ""
	redactGeo(d.Geo)
}

func redactGeo(g *openrtb2.Geo) {
	if g != nil {
		g.Lat, g.Lon, g.ZIP, g.Accuracy = coarsen(g.Lat), coarsen(g.Lon), "", 0
	}
}

// coarsen rounds in place, since the copy owns its numbers.
func coarsen(degrees *float64) *float64 {
	if degrees == nil || math.Abs(*degrees) > 360 {
		return nil
	}
	*degrees = math.Round(*degrees*100) / 100
	return degrees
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
	other, user, userGeo, device, deviceGeo extSlot
}

// An extSlot is the place of one ext in an otherwise empty request. What a name
// such as "id" means depends on that place.
type extSlot struct {
	shell *openrtb.BidRequest
	ext   *json.RawMessage
}

func newScrubber() *scrubber {
	other := new(openrtb.BidRequest)
	user := &openrtb.BidRequest{User: new(openrtb.User)}
	userGeo := &openrtb.BidRequest{User: &openrtb.User{Geo: new(openrtb.Geo)}}
	device := &openrtb.BidRequest{Device: new(openrtb.Device)}
	deviceGeo := &openrtb.BidRequest{Device: &openrtb.Device{Geo: new(openrtb.Geo)}}
	return &scrubber{
		other:     extSlot{other, &other.Ext},
		user:      extSlot{user, &user.User.Ext},
		userGeo:   extSlot{userGeo, &userGeo.User.Geo.Ext},
		device:    extSlot{device, &device.Device.Ext},
		deviceGeo: extSlot{deviceGeo, &deviceGeo.Device.Geo.Ext},
	}
}

// scrub replaces an ext with a redacted copy.
func (s extSlot) scrub(ext *json.RawMessage) {
	if len(*ext) == 0 {
		return
	}
	*s.ext = *ext
	openrtb.Redact(s.shell, policy)
	if len(*s.ext) > 0 && &(*s.ext)[0] == &(*ext)[0] {
		list(s.ext) // redaction found nothing, and so made no copy
	}
	*ext = *s.ext
}
