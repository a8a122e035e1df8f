package unwrap

import (
	"bytes"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// signs is what the keys of an object say about it.
type signs struct {
	imp, seatbid   bool // as an array or an object
	oddImp         bool // as anything else
	id, reason     bool
	requestObject  bool // such as site or device
	requestKey     bool
	responseKey    bool
	oneCurrency    bool
	telling        bool // a key that hardly anything but a document has
	known, foreign int
}

func signsOf(object []byte) (s signs) {
	var buf keyBuffer
	for c := rawjson.NewCursor(object[min(len(object), bytes.IndexByte(object, '{')+1):]); c.More(); c.Value() {
		s.note(buf.fold(c.Key()), c.Peek())
	}
	return s
}

// note takes a folded key and the first byte of its value. It reports whether
// that value is a part of a document, in which no other need be looked for.
func (s *signs) note(key []byte, first byte) (isPart bool) {
	container, present := first == '{' || first == '[', first != 'n'
	s.known++
	s.telling = s.telling || isTelling(key, first)
	switch string(key) {
	case "imp":
		s.imp, s.oddImp = s.imp || container, s.oddImp || present
		return true
	case "seatbid":
		s.seatbid, s.responseKey = s.seatbid || container, s.responseKey || present
		return true
	case "id":
		s.id = s.id || present && !container
	case "ext":
		return true
	case "cur":
		s.oneCurrency, s.requestKey = first == '"', s.requestKey || first == '['
	case "nbr":
		s.reason, s.responseKey = present && !container, s.responseKey || present
	case "bidid", "customdata":
		s.responseKey = s.responseKey || present
	case "site", "dooh", "device", "user", "regs":
		isPart = true
		fallthrough
	case "app", "source":
		s.requestObject, s.requestKey = s.requestObject || first == '{', s.requestKey || present
	case "test", "at", "tmax", "wseat", "bseat", "allimps", "wlang", "wlangb", "acat", "bcat", "cattax", "badv", "bapp":
		s.requestKey = s.requestKey || present
	default:
		s.known--
		s.foreign++
	}
	return isPart
}

func isTelling(key []byte, first byte) bool {
	switch string(key) {
	case "imp", "seatbid", "nbr", "bidid", "cur", "tmax":
		return true
	case "site", "app", "dooh", "regs":
		return first == '{'
	}
	return false
}

// decided reports whether the object is a document, whatever else it holds.
func (s signs) decided() bool { return s.imp || s.seatbid }

// verdict has no certainty for an object that is no document. It has no kind for
// one that could be either, as a bare no-bid could be an empty request.
func (s signs) verdict() (kind Kind, certainty Certainty) {
	switch {
	case s.oddImp:
		kind = Request
	case s.responseKey, s.oneCurrency && !s.requestKey:
		kind = Response
	case s.requestKey:
		kind = Request
	}
	switch {
	case s.decided(), s.id && s.reason && s.foreign == 0:
		return kind, Sure
	case s.foreign == 0, s.id && (s.reason || s.requestObject && s.known > s.foreign):
		return kind, Likely
	case s.known >= s.foreign || s.oddImp:
		return kind, Doubtful
	}
	return kind, 0
}

// A role is what a key says about its value.
type role uint8

const (
	plain   role = iota
	carrier      // "body": it may be a document
	named        // "bidRequest": it should be one
	several      // "responses": its members or elements should be
)

// roleOf takes a folded key, and also returns the kind that it names.
func roleOf(key []byte) (role, Kind) {
	switch string(key) {
	case "body", "payload", "message", "msg", "value", "data", "raw", "json", "log":
		return carrier, AnyKind
	case "req":
		return named, Request
	case "res", "resp":
		return named, Response
	}
	for _, suffix := range [...]string{"body", "json", "_", "-", "."} {
		key = bytes.TrimSuffix(key, []byte(suffix))
	}
	key, plural := bytes.CutSuffix(key, []byte("s"))
	r := named
	if plural {
		r = several
	}
	switch {
	case bytes.HasSuffix(key, []byte("request")):
		return r, Request
	case bytes.HasSuffix(key, []byte("response")):
		return r, Response
	}
	return plain, AnyKind
}

// A keyBuffer holds any key that this package looks for.
type keyBuffer [32]byte

// fold returns a key in lower case and without escapes, or nothing if it is too long.
func (b *keyBuffer) fold(raw []byte) []byte {
	n := 0
	for ; len(raw) > 0; n++ {
		r, size := rune(raw[0]), 1
		if r == '\\' || r >= utf8.RuneSelf {
			r, size = rawjson.DecodeRune(raw)
		}
		if r = rawjson.FoldRune(r); n == len(b) || r >= utf8.RuneSelf {
			return nil
		}
		b[n], raw = byte(r), raw[size:]
	}
	return b[:n]
}
