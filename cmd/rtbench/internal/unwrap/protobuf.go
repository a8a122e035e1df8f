package unwrap

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// InMessage returns the documents in one message of a queue, which may be JSON,
// a line of text or protobuf without a length before it, and may be gzipped.
func (f *Finder) InMessage(message []byte) ([]Document, error) {
	if bytes.HasPrefix(message, []byte("\x1f\x8b")) {
		f.reset()
		f.binary(message, context{role: carrier})
		return f.settle()
	}
	if IsJSON(message) {
		return f.InJSON(bytes.TrimSpace(message))
	}
	if kind, certainty := ProtobufKind(message); len(message) > 0 && (certainty != 0 || startsAsProtobuf(message)) {
		return f.wholeProtobuf(message, kind, certainty), nil
	}
	return f.InText(message)
}

// IsJSON reports whether a message starts as a JSON object does.
func IsJSON(message []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimSpace(message), []byte("{"))
	rest = bytes.TrimSpace(rest)
	return ok && len(rest) > 0 && (rest[0] == '"' || rest[0] == '}')
}

// InProtobuf returns the one document that a protobuf message is.
func (f *Finder) InProtobuf(message []byte) []Document {
	kind, certainty := ProtobufKind(message)
	return f.wholeProtobuf(message, kind, certainty)
}

func (f *Finder) wholeProtobuf(message []byte, kind Kind, certainty Certainty) []Document {
	f.reset()
	f.found = append(f.found, Document{
		Text: message, Kind: orKind(f.Kind, kind, AnyKind), Certainty: max(certainty, Likely), Place: Place{Codings: Protobuf}, Request: -1,
	})
	return f.found
}

// orKind returns the first kind that is known. What shows none is a bare no-bid.
func orKind(first, second, third Kind) Kind { return cmp.Or(first, second, third, Response) }

// ProtobufKind tells a request from a response by the numbers and wire types of
// its fields. It has no certainty for bytes that are no whole message, and no kind
// for a message with only an ID.
func ProtobufKind(message []byte) (kind Kind, certainty Certainty) {
	certainty = Likely
	whole := eachField(message, func(number protowire.Number, wire protowire.Type, value []byte) {
		const ext = 99
		switch {
		case certainty == Sure, number == 1, number >= ext:
		case number == 2 && wire == protowire.BytesType:
			if k := kindOfItem(value); k != AnyKind {
				kind, certainty = k, Sure
			}
		case number == 6 && wire == protowire.VarintType: // nbr, where a request has user
			kind = Response
		case number >= 6:
			kind = Request
		case isText(value): // bidid, cur and customdata, where a request has objects
			kind = cmp.Or(kind, Response)
		case len(value) > 0:
			kind = Request
		}
	})
	if !whole {
		return kind, 0
	}
	return kind, certainty
}

// startsAsProtobuf knows even a message that is cut short, by an ID with an
// impression or a seat after it.
func startsAsProtobuf(data []byte) bool {
	const idTag, itemTag = "\x0a", "\x12"
	rest, ok := bytes.CutPrefix(data, []byte(idTag))
	id, n := protowire.ConsumeBytes(rest)
	return ok && isText(id) && utf8.Valid(id) && bytes.HasPrefix(rest[n:], []byte(itemTag))
}

// kindOfItem tells an impression from a seat's bids. The first field of the one
// is its ID, and of the other a bid.
func kindOfItem(item []byte) (kind Kind) {
	whole := eachField(item, func(number protowire.Number, wire protowire.Type, value []byte) {
		switch {
		case kind != AnyKind || wire != protowire.BytesType || len(value) == 0 || number > 2:
		case number == 1 && isText(value), number == 2 && !isText(value):
			kind = Request
		default:
			kind = Response
		}
	})
	if !whole {
		return AnyKind
	}
	return kind
}

// eachField reports whether all of message is fields. Only those with a length have a value.
func eachField(message []byte, use func(protowire.Number, protowire.Type, []byte)) bool {
	for len(message) > 0 {
		number, wire, n := protowire.ConsumeField(message)
		if n < 0 {
			return false
		}
		var value []byte
		if wire == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(message)
			value, _ = protowire.ConsumeBytes(message[tag:])
		}
		use(number, wire, value)
		message = message[n:]
	}
	return true
}

// isText tells a string from a message, whose tags and lengths are mostly control characters.
func isText(value []byte) bool {
	return len(value) > 0 && !bytes.ContainsFunc(value, func(r rune) bool { return r < ' ' })
}
