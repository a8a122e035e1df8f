package openrtb

import (
	"bytes"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/form"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// subject says what a value and all those around it describe, which decides what
// a plain name such as "id" means there. It is a set.
type subject uint8

const (
	aboutUser subject = 1 << iota
	aboutDevice
	aboutPlace
	aboutEIDs
	aboutPlacement // an impression, or a bidder's parameters for one
	aboutResponse
	aboutID // an ID that is being hashed, with all that it holds

	aboutOther subject = 0
)

// treatment is what becomes of a member of raw JSON.
type treatment uint8

const (
	keepMember treatment = iota
	removeMember
	withholdMember // remove it, and say so
	hashMember
	truncateMember // an IP address
	roundMember    // a latitude or longitude
	shortenMember  // a URL
)

func treatIf(chosen bool, t treatment) treatment {
	if chosen {
		return t
	}
	return keepMember
}

// treatID decides on a member that holds an ID.
func (r *redactor) treatID(chosen bool) treatment {
	if chosen && r.chose(chooseHashes) {
		return hashMember
	}
	return treatIf(chosen, removeMember)
}

// treatmentOf decides on a member by its key, and says what its value is about.
// docs/redaction.md lists these names.
func (r *redactor) treatmentOf(key []byte, about subject) (treatment, subject) {
	user, device, inEIDs := about&aboutUser != 0, about&aboutDevice != 0, about&aboutEIDs != 0
	var buf [longestName]byte
	switch string(plainName(&buf, key)) {
	case "user", "users", "userinfo":
		return keepMember, about&^aboutEIDs | aboutUser
	case "device", "devices", "deviceinfo":
		return keepMember, about&^aboutEIDs | aboutDevice
	case "geo", "location":
		return keepMember, about | aboutPlace
	case "imp", "bidderparams":
		return keepMember, about | aboutPlacement
	case "debug": // an exchange's copies of all that it sent and received, in any form
		return treatIf(about&aboutResponse != 0, withholdMember), about

	case "eids", "eid", "tpid", "digitrust", "pubcid", "sharedid", "tdid", "id5id", "idlenv", "rampid", "uid2", "euid":
		return r.treatID(r.chose(chooseEIDs)), about | aboutEIDs
	case "uids":
		return r.treatID(r.chose(chooseEIDs) || !inEIDs && r.chose(chooseUserIDs)), about | aboutEIDs
	case "source", "inserter", "matcher", "mm", "atype", "stype", "rtipartner": // these describe an EID
		if inEIDs {
			return keepMember, about &^ aboutID
		}
	case "buyeruid", "buyeruids", "buyerid", "userid", "userids", "email", "phone", "cookie", "cookies":
		return r.treatID(r.chose(chooseUserIDs)), about
	case "ppid": // among a bidder's parameters it names a placement
		return r.treatID((user || device || about&aboutPlacement == 0) && r.chose(chooseUserIDs)), about
	case "customdata":
		return r.treatID((user || about&aboutResponse != 0) && r.chose(chooseUserIDs)), about
	case "id", "ids", "uid", "uuid", "sessionid":
		return r.treatID(!inEIDs && (user && r.chose(chooseUserIDs) || device && r.chose(chooseDeviceIDs))), about
	case "ifa", "ifv", "idfa", "idfv", "aaid", "gaid", "oaid", "rida", "tifa", "advertisingid", "androidid", "appsetid",
		"deviceifa", "deviceid", "udid", "imei", "mac", "did", "dpid", "didsha1", "didmd5", "dpidsha1", "dpidmd5", "macsha1", "macmd5":
		return r.treatID(r.chose(chooseDeviceIDs)), about
	case "adid": // elsewhere it is an ad's ID
		return r.treatID((user || device) && r.chose(chooseDeviceIDs)), about

	case "yob", "gender":
		return treatIf(r.chose(chooseUserData), removeMember), about
	case "age", "keywords", "kwarray", "data":
		return treatIf(user && r.chose(chooseUserData), removeMember), about

	case "ip", "ipv4", "ipv6", "ipaddress", "clientip", "userip", "deviceip", "remoteip", "remoteaddr",
		"xff", "xforwardedfor", "xrealip", "xclientip", "trueclientip", "cfconnectingip":
		return treatIf(r.chose(chooseIPs), truncateMember), about
	case "lat", "lon", "lng", "latitude", "longitude":
		return treatIf(r.chose(chooseGeo), roundMember), about
	case "zip", "zipcode", "postalcode", "latlon", "latlong", "coordinates", "geocriteriaid":
		return treatIf(r.chose(chooseGeo), removeMember), about
	case "accuracy":
		return treatIf(about&aboutPlace != 0 && r.chose(chooseGeo), removeMember), about
	case "city", "metro", "dma":
		return treatIf(r.chose(chooseCity), removeMember), about

	case "page", "ref", "referer", "referrer", "url", "pageurl", "nurl", "burl", "lurl", "iurl":
		return treatIf(r.chose(chooseQueries), shortenMember), about
	case "search", "adm", "admnative":
		return treatIf(r.chose(chooseQueries), removeMember), about
	default:
		if bytes.IndexByte(key, '.') >= 0 {
			return r.treatmentOfPath(key, about)
		}
	}
	return keepMember, about
}

// treatmentOfPath decides on a key of a flattened document, such as "user.id".
// Outside a user or device only its last name counts, since it may be a domain.
func (r *redactor) treatmentOfPath(path []byte, about subject) (treat treatment, _ subject) {
	for more := true; more; {
		var name []byte
		name, path, more = bytes.Cut(path, []byte("."))
		if treat, about = r.treatmentOf(name, about); treat != keepMember && about&(aboutUser|aboutDevice) != 0 {
			break
		}
	}
	return treat, about
}

// isPairName and isPairValue know the keys of an object that stands for one member,
// as {"name":"Cookie","value":"x"} does in a list of headers or of targeting keys.
func isPairName(key []byte) bool { return form.EqualFold(key, "name") || form.EqualFold(key, "key") }
func isPairValue(key []byte) bool {
	return form.EqualFold(key, "value") || form.EqualFold(key, "values")
}

// signalsOf returns an object of the privacy signals in ext, or nil if it has none.
func (r *redactor) signalsOf(ext []byte, treatmentOf func(key, value []byte) treatment) []byte {
	if rawjson.KindOf(ext) != rawjson.Object || jsonrt.Check(ext) != nil {
		return nil
	}
	signals := r.buffers[0].scrubbed[:0]
	for it := rawjson.Members(ext); it.Next(); {
		switch treatmentOf(it.Key(), it.Value()) {
		case keepMember:
			signals = append(append(signals, ','), ext[it.Start:it.End]...)
		case withholdMember:
			if r.withheld.add(); r.withheld.count == 1 {
				r.withheld.steps = append(r.withheld.steps, stepTo(it.Key(), 0))
			}
		}
	}
	if len(signals) == 0 {
		return nil
	}
	r.buffers[0].scrubbed = jsonrt.CloseObject(signals, 0)
	return r.memory.raw(r.buffers[0].scrubbed)
}

// keepSignal keeps a member of an ext that tells the receiver what the law or the
// user allows. It withholds one that is too intricate for a signal, and removes all others.
func keepSignal(key, value []byte) treatment {
	var buf [longestName]byte
	switch string(plainName(&buf, key)) {
	case "dsa", "consentedproviderssettings":
		return keepMember
	case "gpc", "coppa", "lgpd", "pipl", "atts", "addtlconsent",
		"gdpr", "usprivacy", "gpp", "gppsid", "consent": // these are left only if they could not be moved
		if c := rawjson.NewCursor(value); skipFlatValue(&c) || isBlank(value) {
			return keepMember
		}
		return withholdMember
	}
	return removeMember
}

// keepRequestSignal is keepSignal for the ext of a request, where Google tells what it
// withheld, and whether the buyer may collect data.
func keepRequestSignal(key, value []byte) treatment {
	var buf [longestName]byte
	isSignal := string(plainName(&buf, key)) == "privacytreatments" && rawjson.KindOf(value) == rawjson.Object
	return treatIf(!isSignal, removeMember)
}

// longestName is no less than the length of any name in this file.
const longestName = len("consentedproviderssettings")

// plainName spells a key without escapes, capitals, hyphens and underscores, so
// that no reader's way of matching keys finds what redaction missed. A key that
// can't be one of the names may give nil.
func plainName(buf *[longestName]byte, key []byte) []byte {
	for _, c := range key {
		if c-'a' > 'z'-'a' {
			return respell(buf, key)
		}
	}
	return key
}

func respell(buf *[longestName]byte, key []byte) []byte {
	n := 0
	for i := 0; i < len(key); i++ {
		c := key[i]
		if (c|0x20)-'a' <= 'z'-'a' {
			c |= 0x20
		} else {
			if c == '\\' || c >= utf8.RuneSelf {
				r, size := rawjson.DecodeRune(key[i:])
				c, i = byte(min(rawjson.FoldRune(r), utf8.RuneSelf)), i+size-1
			}
			if c == '_' || c == '-' {
				continue
			}
		}
		if n >= len(buf) {
			return nil
		}
		buf[n] = c
		n++
	}
	return buf[:n]
}
