package protort

// This file translates messages to JSON text. As in the JSON encoder, each member
// follows a comma, and the first comma becomes the opening brace.

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// appendObject appends the message in it as a JSON object. It adds to unread the
// fields inside which it has passed over unknown ones.
func (r *reader) appendObject(dst []byte, m *Message, it item, depth int, unread *fieldSet) []byte {
	r.enter(it, depth)
	var overflow item
	for i := it.Start; i < it.End; {
		field := r.cut(i, it.End, depth)
		if i = field.End; field.number() == OverflowNumber {
			if r.expect(&overflowField, field); overflow.present() {
				r.occupied(m)
			}
			overflow = field
		}
	}
	start := len(dst)
	if !overflow.present() {
		return jsonrt.CloseObject(r.appendFields(dst, m, it, 0, depth, unread), start)
	}
	var items overflowItems
	r.findOverflow(&items, overflow, depth)
	if items[overflowFields].present() || items[overflowMarkup].present() {
		panic(r.fail(overflow.At, malformed("only JSON text in the overflow of ext or markup", "typed fields or markup")))
	}
	dst = r.appendMembers(dst, m, it, 0, &items, depth, unread)
	if ext := items[overflowExt]; ext.present() {
		if text := r.json(ext, depth); text != nil {
			dst = append(append(dst, `,"ext":`...), text...)
		}
	}
	return jsonrt.CloseObject(dst, start)
}

// appendMembers is like appendFields, and adds the members from the message's overflow.
func (r *reader) appendMembers(dst []byte, m *Message, message item, skip fieldSet, overflow *overflowItems, depth int, unread *fieldSet) []byte {
	var spellings []byte
	var spelled, stale fieldSet
	if it := overflow[overflowSpellings]; it.present() {
		spellings = r.object(it, depth)
		for members := rawjson.Members(spellings); members.Next(); {
			switch k := m.named(members.Key(), 0); {
			case k < 0 || (spelled | stale).has(k):
			case r.spells(dst[len(dst):], &m.Fields[k], members.Value(), message, depth):
				spelled.add(k)
			default:
				stale.add(k)
			}
		}
	}
	dst = r.appendFields(dst, m, message, skip|spelled, depth, unread)
	if stale != 0 {
		spellings = rawjson.Rewrite(spellings, func(_ int, key, value []byte) []byte {
			if stale.has(m.named(key, 0)) {
				return nil
			}
			return value
		})
	}
	if spellings != nil {
		dst = appendInside(dst, spellings)
	}
	if it := overflow[overflowMembers]; it.present() {
		dst = appendInside(dst, r.object(it, depth))
	}
	return dst
}

// spells reports whether text still stands for the field f of a message. It may not: a program
// that edits the field passes the overflow on as it was. Such a program may also reorder a map,
// so a nested value need only be there.
func (r *reader) spells(scratch []byte, f *Field, text []byte, message item, depth int) bool {
	var want []byte
	if f.Kind != Nested {
		want, _ = Writer{}.appendField(scratch, f, text, 0)
	}
	found, same := false, true
	for i := message.Start; i < message.End && same; {
		it := r.cut(i, message.End, depth)
		if i = it.End; it.number() == f.Number {
			if found = true; f.Kind != Nested {
				want, same = bytes.CutPrefix(want, r.text[it.At:it.End])
			}
		}
	}
	return found && same && len(want) == 0
}

// appendFields appends a member for each field of a message that m has, but for those in skip.
func (r *reader) appendFields(dst []byte, m *Message, message item, skip fieldSet, depth int, unread *fieldSet) []byte {
	var seen fieldSet
	var oneofTaken, extSeen bool
	for i := message.Start; i < message.End; {
		it := r.cut(i, message.End, depth)
		k := m.index(it.number())
		if k < 0 || skip.has(k) {
			if i = it.End; k < 0 && it.number() != OverflowNumber {
				r.unknowns++
			}
			continue
		}
		f := &m.Fields[k]
		secondExt := extSeen && f.is(IABExt|GoogleExt)
		if seen.has(k) || oneofTaken && f.is(Oneof) || secondExt {
			r.occupied(m)
		}
		extSeen = extSeen || f.is(IABExt|GoogleExt)
		seen.add(k)
		oneofTaken = oneofTaken || f.is(Oneof)

		unknowns, mark := r.unknowns, len(dst)
		dst = append(append(append(dst, ',', '"'), f.Name...), '"', ':')
		if f.is(Repeated) {
			start := len(dst)
			if dst, i = r.appendList(dst, f, it, message.End, depth); len(dst) == start {
				dst = dst[:mark]
			}
		} else {
			r.expect(f, it)
			dst, _ = r.appendValue(dst, f, it, it.Start, depth)
			i = it.End
		}
		if r.unknowns != unknowns {
			unread.add(k)
		}
		if secondExt {
			if dst = joinLastExts(dst, mark); unread.has(k) || unread.has(k-1) {
				unread.add(k)
				unread.add(k - 1)
			}
		}
	}
	return dst
}

// joinLastExts makes one member of the two forms of an ext, which regrouping has put
// side by side. The second starts at mark.
func joinLastExts(dst []byte, mark int) []byte {
	inside := dst[mark+len(`,"ext":{`):]
	switch {
	case len(inside) == len("}"):
		return dst[:mark]
	case dst[mark-len("{}")] == '{':
		return append(dst[:mark-len("}")], inside...)
	default:
		return append(append(dst[:mark-len("}")], ','), inside...)
	}
}

// appendList appends the run of fields f that starts with it as an array or, for a
// map, an object. It appends nothing for no elements. It returns the offset after the run.
func (r *reader) appendList(dst []byte, f *Field, it item, end, depth int) (_ []byte, next int) {
	start := len(dst)
	for {
		if r.expect(f, it); f.Kind >= String {
			dst, _ = r.appendValue(r.comma(dst, it), f, it, it.Start, depth)
		}
		for i := it.Start; f.Kind < String && i < it.End; {
			dst, i = r.appendValue(r.comma(dst, it), f, it, i, depth)
		}
		if next = it.End; next == end {
			break
		}
		if it = r.cut(next, end, depth); it.number() != f.Number {
			break
		}
	}
	switch {
	case len(dst) == start:
		return dst, next
	case f.is(Map):
		return jsonrt.CloseObject(dst, start), next
	default:
		return jsonrt.CloseArray(dst, start), next
	}
}

// comma starts an element. Only lists make the text grow without bound, so the memory
// limit is checked here, and the text doubles here rather than in append's smaller steps.
func (r *reader) comma(dst []byte, it item) []byte {
	if room := slack(dst); room != 0 {
		if len(dst) > r.opts.MaxMemory {
			panic(r.overBudget(it.At))
		}
		if cap(dst)-len(dst) < room {
			dst = slices.Grow(dst, len(dst))
		}
	}
	return append(dst, ',')
}

// growForEscapes makes room for the long string in it, which escapes can make six times as long.
func (r *reader) growForEscapes(dst []byte, it item) []byte {
	size := 0
	for _, c := range mem.AsString(r.bytes(it)) {
		switch size += utf8.RuneLen(c); {
		case c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t':
			size++
		case c < ' ':
			size += len(`u0000`)
		}
	}
	if len(dst)+size > r.opts.MaxMemory {
		panic(r.overBudget(it.At))
	}
	if cap(dst)-len(dst) < size {
		return slices.Grow(dst, max(size+slack(r.bytes(it)), len(dst)))
	}
	return dst
}

// appendValue appends the value of f that starts at i, within it, and returns the offset after it.
func (r *reader) appendValue(dst []byte, f *Field, it item, i, depth int) (_ []byte, next int) {
	switch {
	case f.Kind == String:
		text := r.bytes(it)
		if !validUTF8(mem.AsString(text)) {
			r.repairUnicode(it)
		}
		if slack(text) != 0 {
			dst = r.growForEscapes(dst, it)
		}
		return jsonrt.AppendString(dst, mem.AsString(text)), it.End
	case f.is(Map):
		return r.appendEntry(dst, f.Message, it, depth+1), it.End
	case f.Message == &Value:
		return r.appendDynamic(dst, it, depth+1), it.End
	case f.Kind == Nested:
		return r.appendObject(dst, f.Message, it, depth+1, new(fieldSet)), it.End
	}
	bits, next := r.number(f.Kind, it, i)
	switch f.Kind {
	case Bool:
		dst = append(dst, '0'+byte(min(bits, 1)))
	case Int32:
		dst = jsonrt.AppendInt(dst, int64(int32(bits)))
	case Int64:
		dst = jsonrt.AppendInt(dst, int64(bits))
	case Fixed64:
		dst = jsonrt.AppendUint(dst, bits)
	case Double:
		dst, _ = jsonrt.AppendFloat(dst, r.finite(it, math.Float64frombits(bits)), 64)
	case Float:
		dst, _ = jsonrt.AppendFloat(dst, r.finite(it, float64(math.Float32frombits(uint32(bits)))), 32)
	}
	return dst, next
}
