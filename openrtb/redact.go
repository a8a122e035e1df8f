package openrtb

import (
	"cmp"
	"math"
	"net/netip"
)

// RedactPolicy says what [Redact] takes out of a request. The zero value takes
// nothing. Each of the first six choices covers the spec's fields and the usual
// names for the same data inside every ext and among unknown keys.
type RedactPolicy struct {
	// UserIDs removes user.id, buyeruid and customdata.
	UserIDs bool
	// DeviceIDs removes device.ifa and the hashed device, platform and MAC IDs.
	DeviceIDs bool
	// EIDs removes user.eids.
	EIDs bool
	// UserData removes user.yob, gender, keywords, kwarray and data.
	UserData bool
	// TruncateIPs clears the end of device.ip and ipv6. A value that is not an IP
	// address is removed.
	TruncateIPs bool
	// CoarseGeo rounds lat and lon, and removes zip and accuracy, in device.geo and
	// user.geo.
	CoarseGeo bool

	// DropExt removes the ext of every object. It alone catches an identifier under
	// a vendor's own name. Privacy signals in their 2.5 locations are moved to
	// their 2.6 fields first.
	DropExt bool
	// DropUnknown removes the keys that the spec lacks from every object.
	DropUnknown bool

	// IPv4Bits and IPv6Bits are how many leading bits TruncateIPs keeps. Zero means
	// 24 and 48. If negative, such addresses are removed.
	IPv4Bits, IPv6Bits int
	// GeoDecimals is how many decimal places CoarseGeo keeps. Zero means 2, which is
	// about a kilometre. If negative, lat and lon are removed.
	GeoDecimals int
}

// DefaultRedactPolicy returns the policy that removes IDs and user data,
// truncates IP addresses and coarsens geo, but keeps the rest of ext and the
// unknown keys.
func DefaultRedactPolicy() RedactPolicy {
	return RedactPolicy{UserIDs: true, DeviceIDs: true, EIDs: true, UserData: true, TruncateIPs: true, CoarseGeo: true}
}

// Redact removes personal data from req, in place; to keep the original, call
// it on a copy from Clone or a [Copier]. It fails closed: an address or ext that it cannot read is removed.
// It replaces strings, numbers and ext rather than writing into them, so the input
// of [ParseFast] is safe.
func Redact(req *BidRequest, policy RedactPolicy) {
	if req == nil {
		return
	}
	if policy.DropExt {
		// A signal that can't be read goes with its ext, and so becomes absent.
		_ = req.convertPrivacy(raise)
	}
	r := redactor{RedactPolicy: policy}
	r.scrubs = policy.UserIDs || policy.DeviceIDs || policy.EIDs || policy.UserData || policy.TruncateIPs || policy.CoarseGeo
	r.userFields(req.User)
	r.deviceFields(req.Device)
	r.request(req)
}

// redactor is one run of Redact.
type redactor struct {
	RedactPolicy
	scrubs bool // the policy names data that raw JSON could hold
}

func (r *redactor) userFields(u *User) {
	if u == nil {
		return
	}
	if r.UserIDs {
		u.ID, u.BuyerUID, u.CustomData = nil, nil, nil
	}
	if r.EIDs {
		u.EIDs = nil
	}
	if r.UserData {
		u.Yob, u.Gender, u.Keywords, u.KwArray, u.Data = nil, nil, nil, nil, nil
	}
	r.geoFields(u.Geo)
}

func (r *redactor) deviceFields(d *Device) {
	if d == nil {
		return
	}
	if r.DeviceIDs {
		d.IFA, d.DIDSHA1, d.DIDMD5, d.DPIDSHA1, d.DPIDMD5, d.MACSHA1, d.MACMD5 = nil, nil, nil, nil, nil, nil, nil
	}
	if r.TruncateIPs {
		d.IP, d.IPv6 = r.ipField(d.IP), r.ipField(d.IPv6)
	}
	r.geoFields(d.Geo)
}

func (r *redactor) geoFields(g *Geo) {
	if g != nil && r.CoarseGeo {
		g.Lat, g.Lon, g.ZIP, g.Accuracy = r.degreesField(g.Lat), r.degreesField(g.Lon), nil, nil
	}
}

func (r *redactor) ipField(ip *string) *string {
	if ip == nil {
		return nil
	}
	addr, ok := r.truncateIP(*ip)
	if !ok {
		return nil
	}
	return new(addr.String())
}

func (r *redactor) degreesField(degrees *float64) *float64 {
	if degrees == nil {
		return nil
	}
	coarse, ok := r.roundDegrees(*degrees)
	if !ok {
		return nil
	}
	return new(coarse)
}

// sixToFour holds the IPv6 addresses that carry an IPv4 address in bits 16 to 47.
var sixToFour = netip.MustParsePrefix("2002::/16")

// truncateIP goes by what the address is, not by the field that it came in.
func (r *redactor) truncateIP(ip string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(ip)
	if err != nil {
		return netip.Addr{}, false
	}
	addr = addr.WithZone("")
	v4Bits, keep := cmp.Or(r.IPv4Bits, 24), cmp.Or(r.IPv6Bits, 48)
	switch {
	case addr.Is4():
		keep = v4Bits
	case addr.Is4In6():
		keep = embeddedBits(96, v4Bits)
	case sixToFour.Contains(addr):
		keep = min(keep, embeddedBits(16, v4Bits))
	}
	prefix, err := addr.Prefix(min(keep, addr.BitLen()))
	return prefix.Addr(), err == nil
}

// embeddedBits is how much to keep of an IPv6 address with an IPv4 one at offset.
func embeddedBits(offset, v4Bits int) int {
	if v4Bits < 0 {
		return v4Bits
	}
	return offset + min(v4Bits, 32)
}

// roundDegrees refuses what is out of range: it may be a position in finer
// units, such as microdegrees, that rounding would leave exact.
func (r *redactor) roundDegrees(degrees float64) (float64, bool) {
	if r.GeoDecimals < 0 || math.IsNaN(degrees) || math.Abs(degrees) > 360 {
		return 0, false
	}
	const maxDecimals = 12 // with three whole digits, all that a float64 holds
	scale := math.Pow10(min(cmp.Or(r.GeoDecimals, 2), maxDecimals))
	if rounded := math.Round(degrees * scale); rounded != 0 {
		return rounded / scale, true
	}
	return 0, true // never -0
}
