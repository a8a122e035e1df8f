package openrtb

// RedactPolicy says what redaction takes out of a request or response. The zero
// value takes nothing. Each choice from UserIDs to Queries covers the spec's
// fields, and the usual names for the same data in every ext and among unknown keys.
type RedactPolicy struct {
	// UserIDs removes user.id, buyeruid and customdata, and a response's customdata.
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
	// City removes city and metro from device.geo and user.geo.
	City bool
	// Queries cuts the query string and fragment off site.page, site.ref and other
	// URLs, and removes site.search. It also removes a bid's markup, which is full
	// of such URLs.
	Queries bool

	// DropExt removes the ext of every object. It alone catches an identifier under
	// a vendor's own name. Privacy signals survive: those that have a 2.6 field move
	// to it, and the others, such as regs.ext.gpc and dsa, stay where they are.
	DropExt bool
	// DropUnknown removes the keys that the spec lacks from every object.
	DropUnknown bool

	// IPv4Bits and IPv6Bits are how many leading bits TruncateIPs keeps. Zero means
	// 24 and 48. If negative, such addresses are removed.
	IPv4Bits, IPv6Bits int
	// GeoDecimals is how many decimal places CoarseGeo keeps. Zero means 2, which is
	// about a kilometre. If negative, lat and lon are removed.
	GeoDecimals int

	// HashKey, if not empty, makes UserIDs, DeviceIDs and EIDs replace each ID with
	// its HMAC-SHA256 under this key. Equal IDs stay equal, so records still join.
	// Whoever has the key can test guesses, so make it long, random and secret.
	HashKey string
}

// DefaultRedactPolicy returns the policy for a bidder that may not have personal
// data. It removes IDs and user data, truncates IP addresses and coarsens geo, but
// keeps the rest of ext and the unknown keys.
func DefaultRedactPolicy() RedactPolicy {
	return RedactPolicy{UserIDs: true, DeviceIDs: true, EIDs: true, UserData: true, TruncateIPs: true, CoarseGeo: true}
}

// SharingRedactPolicy returns the policy for a sample that leaves the company. It
// has every choice turned on, so nothing under a vendor's own name survives.
func SharingRedactPolicy() RedactPolicy {
	policy := DefaultRedactPolicy()
	policy.City, policy.Queries, policy.DropExt, policy.DropUnknown = true, true, true, true
	return policy
}

// choices is a set of the yes-or-no questions that a policy answers.
type choices uint16

const (
	chooseUserIDs choices = 1 << iota
	chooseDeviceIDs
	chooseEIDs
	chooseUserData
	chooseIPs
	chooseGeo
	chooseCity
	chooseQueries
	chooseDropExt
	chooseDropUnknown
	chooseHashes
	chooseScrubbing // some choice names data that raw JSON could hold
	chooseAnything

	// FanOut counts a variant's version among its choices.
	chooseRaise
	chooseLower

	choicesWithSettings = chooseIPs | chooseGeo | chooseHashes
)

// A compiledPolicy is a RedactPolicy in the form that redaction reads.
type compiledPolicy struct {
	chosen choices
	policySettings
}

// policySettings is the part of a policy that is no yes or no.
type policySettings struct {
	ipv4Bits, ipv6Bits, geoDecimals int
	hashKey                         string
}

func (c *compiledPolicy) compile(p *RedactPolicy) {
	chosen := chooseUserIDs.when(p.UserIDs) | chooseDeviceIDs.when(p.DeviceIDs) | chooseEIDs.when(p.EIDs) |
		chooseUserData.when(p.UserData) | chooseIPs.when(p.TruncateIPs) | chooseGeo.when(p.CoarseGeo) |
		chooseCity.when(p.City) | chooseQueries.when(p.Queries)
	chosen |= chooseScrubbing.when(chosen != 0) | chooseDropExt.when(p.DropExt) | chooseDropUnknown.when(p.DropUnknown)
	chosen |= chooseAnything.when(chosen != 0) | chooseHashes.when(p.HashKey != "")
	c.chosen, c.policySettings = chosen, policySettings{p.IPv4Bits, p.IPv6Bits, p.GeoDecimals, p.HashKey}
}

func (c choices) when(chosen bool) choices {
	if chosen {
		return c
	}
	return 0
}
