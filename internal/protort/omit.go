package protort

import (
	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// OmitOverflow removes every overflow from the message m that a [Writer] has put at
// dst[start:], and returns the path of each value that was in one.
func OmitOverflow(dst []byte, start int, m *Message) (_ []byte, omitted []string) {
	var o omitter
	end := len(dst)
	dst = o.appendMessage(dst, m, dst[start:])
	return append(dst[:start], dst[end:]...), o.omitted
}

type omitter struct {
	path    []byte // of the message at hand
	omitted []string
}

// eachField visits the fields of a message that is known to be well formed.
func eachField(message []byte, visit func(it item, value []byte)) {
	for i := 0; i < len(message); {
		it, bad := cut(message, i, len(message), maxUnknownDepth)
		if bad != nil {
			return
		}
		visit(it, message[it.Start:it.End])
		i = it.End
	}
}

func (o *omitter) appendMessage(dst []byte, m *Message, message []byte) []byte {
	outer := len(o.path)
	var previous, index int
	eachField(message, func(it item, value []byte) {
		if index++; it.number() != previous {
			previous, index = it.number(), 0
		}
		switch k := m.index(it.number()); {
		case it.number() == OverflowNumber:
			o.listOverflow(m, value)
		case k < 0 || m.Fields[k].Kind != Nested || m.Fields[k].is(Map) || m.Fields[k].Message == &Value:
			dst = append(dst, message[it.At:it.End]...)
		default:
			f := &m.Fields[k]
			if o.path = jsonpath.AppendKey(o.path, f.Name); f.is(Repeated) {
				o.path = jsonpath.AppendIndex(o.path, index)
			}
			dst = Open(dst, f.Number)
			start := len(dst)
			dst = Close(o.appendMessage(dst, f.Message, value), start)
			o.path = o.path[:outer]
		}
	})
	return dst
}

func (o *omitter) listOverflow(m *Message, overflow []byte) {
	eachField(overflow, func(it item, value []byte) {
		switch it.number() {
		case overflowFields:
			o.listFields(m, value)
		case overflowMembers:
			o.listMembers(o.path, value)
		case overflowMarkup:
			o.list(jsonpath.AppendKey(o.path, m.with(Markup).Name))
		case overflowExt:
			if path := jsonpath.AppendKey(o.path, "ext"); rawjson.KindOf(value) == rawjson.Object && !rawjson.Empty(value) {
				o.listMembers(path, value)
			} else {
				o.list(path)
			}
		}
	})
}

func (o *omitter) listFields(m *Message, fields []byte) {
	previous := 0
	eachField(fields, func(it item, _ []byte) {
		for _, f := range m.Fields {
			if f.Number == it.number() && f.Number != previous {
				o.list(jsonpath.AppendKey(o.path, f.Name))
			}
		}
		previous = it.number()
	})
}

func (o *omitter) listMembers(path, object []byte) {
	for it := rawjson.Members(object); it.Next(); {
		o.list(jsonpath.AppendKey(path, rawjson.Unescape(it.Key())))
	}
}

func (o *omitter) list(path []byte) { o.omitted = append(o.omitted, string(path)) }
