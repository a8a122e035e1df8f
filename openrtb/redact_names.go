package openrtb

import (
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// subject says what a piece of raw JSON describes, which decides what a plain
// name such as "id" means there. It is a set.
type subject uint8

const (
	aboutUser subject = 1 << iota
	aboutDevice
	aboutPlace
	aboutEIDs
	aboutOther subject = 0
)

// treatment is what becomes of a member of raw JSON.
type treatment uint8

const (
	keepMember treatment = iota
	removeMember
	truncateMember // an IP address
	roundMember    // a latitude or longitude
)

func treatIf(chosen bool, t treatment) treatment {
	if chosen {
		return t
	}
	return keepMember
}

// treatmentOf decides on a member by its key, and says what its value is about.
// docs/editing.md lists these names.
func (r *redactor) treatmentOf(key []byte, about subject) (treatment, subject) {
	user, device := about&aboutUser != 0, about&aboutDevice != 0
	var buf [longestName]byte
	switch string(plainName(&buf, key)) {
	case "user":
		return keepMember, aboutUser
	case "device":
		return keepMember, aboutDevice
	case "geo", "location":
		return keepMember, about | aboutPlace

	case "eids", "eid", "tpid", "digitrust":
		return treatIf(r.EIDs, removeMember), aboutEIDs
	case "uids":
		return treatIf(r.EIDs || r.UserIDs && about&aboutEIDs == 0, removeMember), aboutEIDs
	case "buyeruid", "buyeruids", "buyerid", "userid", "userids", "ppid", "email", "phone":
		return treatIf(r.UserIDs, removeMember), about
	case "customdata":
		return treatIf(r.UserIDs && user, removeMember), about
	case "id", "ids", "uid", "uuid", "sessionid":
		return treatIf(r.UserIDs && user || r.DeviceIDs && device, removeMember), about
	case "ifa", "ifv", "idfa", "idfv", "aaid", "gaid", "oaid", "rida", "tifa", "advertisingid", "androidid", "appsetid",
		"deviceid", "udid", "imei", "mac", "did", "dpid", "didsha1", "didmd5", "dpidsha1", "dpidmd5", "macsha1", "macmd5":
		return treatIf(r.DeviceIDs, removeMember), about
	case "adid": // elsewhere it is an ad's ID
		return treatIf(r.DeviceIDs && (user || device), removeMember), about

	case "yob", "gender":
		return treatIf(r.UserData, removeMember), about
	case "age", "keywords", "kwarray", "data":
		return treatIf(r.UserData && user, removeMember), about

	case "ip", "ipv4", "ipv6", "ipaddress", "clientip", "userip", "xff", "xforwardedfor":
		return treatIf(r.TruncateIPs, truncateMember), about
	case "lat", "lon", "lng", "latitude", "longitude":
		return treatIf(r.CoarseGeo, roundMember), about
	case "zip", "zipcode", "postalcode", "latlon", "latlong", "coordinates":
		return treatIf(r.CoarseGeo, removeMember), about
	case "accuracy":
		return treatIf(r.CoarseGeo && about&aboutPlace != 0, removeMember), about
	}
	return keepMember, about
}

// longestName is no less than the length of any name in treatmentOf.
const longestName = 16

// plainName spells a key without escapes, capitals, hyphens and underscores, so
// that no reader's way of matching keys finds what redaction missed. A key that
// can't be one of the names gives nil.
func plainName(buf *[longestName]byte, key []byte) []byte {
	n := 0
	for len(key) > 0 {
		c, size := rune(key[0]), 1
		if 'a' <= c|0x20 && c|0x20 <= 'z' {
			c |= 0x20
		} else if c == '\\' || c >= utf8.RuneSelf {
			c, size = rawjson.DecodeRune(key)
			c = rawjson.FoldRune(c)
		}
		key = key[size:]
		if c == '_' || c == '-' {
			continue
		}
		if c >= utf8.RuneSelf || n == len(buf) {
			return nil
		}
		buf[n] = byte(c)
		n++
	}
	return buf[:n]
}
