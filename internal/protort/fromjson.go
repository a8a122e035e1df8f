package protort

// This file translates JSON text, which must be valid, to messages.

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// A fit says how well a field holds a JSON value. That of a list is its worst element's.
type fit uint8

const (
	misfit    fit = iota // not at all: what was appended for it must be dropped
	respelled            // in meaning, but it would come back in other words, as true does as 1
	exact
)

// A run is a stretch of adjacent members of a JSON object.
type run struct{ start, end int }

// leftovers are the members of a JSON object that the overflow must carry.
type leftovers struct {
	object             []byte
	members, spellings []run
}

// extend adds the current member to runs. The one before it ended at previous.
func extend(runs []run, it *rawjson.Iter, previous int) []run {
	if n := len(runs) - 1; n >= 0 && runs[n].end == previous {
		runs[n].end = it.End
		return runs
	}
	return append(runs, run{it.Start, it.End})
}

// appendTo appends the fields of the overflow that hold the leftovers.
func (l leftovers) appendTo(dst []byte) []byte {
	return appendRuns(appendRuns(dst, overflowMembers, l.object, l.members), overflowSpellings, l.object, l.spellings)
}

func appendRuns(dst []byte, number int, object []byte, runs []run) []byte {
	if len(runs) == 0 {
		return dst
	}
	dst = Open(dst, number)
	start := len(dst)
	for _, r := range runs {
		dst = append(append(dst, ','), object[r.start:r.end]...)
	}
	return Close(jsonrt.CloseObject(dst, start), start)
}

// named returns the index of the field with this JSON key and none of the traits, or -1.
func (m *Message) named(key []byte, excluded Traits) int {
	if bytes.IndexByte(key, '\\') >= 0 {
		key = rawjson.Unescape(key)
	}
	for k := range m.Fields {
		if f := &m.Fields[k]; f.Name == string(key) && !f.is(excluded|OverflowOnly) {
			return k
		}
	}
	return -1
}

// appendMessage appends the fields of m for a JSON object, and an overflow if it
// needs one. It also reports whether any member has found a field.
func (w Writer) appendMessage(dst []byte, m *Message, object []byte, skip fieldSet, depth int) (_ []byte, placed bool) {
	var members, spellings [8]run
	start := len(dst)
	dst, left := w.appendMembers(dst, m, leftovers{object, members[:0], spellings[:0]}, skip, depth)
	placed = len(dst) != start
	if len(left.members)+len(left.spellings) != 0 {
		dst = Open(dst, OverflowNumber)
		dst = Close(left.appendTo(dst), len(dst))
	}
	return dst, placed
}

// appendMembers appends a field for each member of left.object that fits one outside
// the set skip, and returns left with the others.
func (w Writer) appendMembers(dst []byte, m *Message, left leftovers, skip fieldSet, depth int) ([]byte, leftovers) {
	var seen fieldSet
	var oneofTaken bool
	start, previous := len(dst), 0
	for it := rawjson.Members(left.object); it.Next(); previous = it.End {
		mark, result := len(dst), misfit
		switch k := m.named(it.Key(), w.otherForm()); {
		case k < 0 || skip.has(k):
		case seen.has(k):
			// Readers of JSON differ on which of two members counts, so neither is chosen.
			left.members = append(left.members[:0], run{bytes.IndexByte(left.object, '{') + 1, bytes.LastIndexByte(left.object, '}')})
			left.spellings = left.spellings[:0]
			return dst[:start], left
		case oneofTaken && m.Fields[k].is(Oneof):
			seen.add(k)
		default:
			seen.add(k)
			dst, result = w.appendField(dst, &m.Fields[k], it.Value(), depth)
			oneofTaken = oneofTaken || result != misfit && m.Fields[k].is(Oneof)
		}
		switch result {
		case misfit:
			dst, left.members = dst[:mark], extend(left.members, &it, previous)
		case respelled:
			left.spellings = extend(left.spellings, &it, previous)
		}
	}
	return dst, left
}

// appendField appends all the occurrences of f for a JSON value.
func (w Writer) appendField(dst []byte, f *Field, text []byte, depth int) ([]byte, fit) {
	switch {
	case f.is(Map):
		return w.appendEntries(dst, f, text, depth)
	case !f.is(Repeated):
		return w.appendOne(dst, f, text, depth)
	case text[0] != '[' || rawjson.Empty(text):
		return dst, misfit
	}
	if f.is(Packed) {
		dst = Open(dst, f.Number)
	}
	start, result := len(dst), exact
	for it := rawjson.Elements(text); result != misfit && it.Next(); {
		var element fit
		if f.is(Packed) {
			dst, element = appendNumber(dst, f.Kind, it.Value())
		} else {
			dst, element = w.appendOne(dst, f, it.Value(), depth)
		}
		result = min(result, element)
	}
	if f.is(Packed) {
		dst = Close(dst, start)
	}
	return dst, result
}

func (w Writer) appendOne(dst []byte, f *Field, text []byte, depth int) ([]byte, fit) {
	switch {
	case f.Kind < String:
		return appendNumber(appendTag(dst, f.Number, f.Kind.wireType()), f.Kind, text)
	case f.Kind == String && text[0] == '"':
		return appendUnescaped(dst, f.Number, text[1:len(text)-1])
	case f.Message == &Value:
		dst = Open(dst, f.Number)
		out, result := w.appendDynamic(dst, text, depth+1)
		return Close(out, len(dst)), result
	case f.Kind == Nested && text[0] == '{':
		dst = Open(dst, f.Number)
		out, _ := w.appendMessage(dst, f.Message, text, 0, depth+1)
		return Close(out, len(dst)), exact
	}
	return dst, misfit
}

// appendUnescaped appends a string field for the inside of a JSON string.
func appendUnescaped(dst []byte, number int, inside []byte) ([]byte, fit) {
	if bytes.IndexByte(inside, '\\') < 0 && utf8.Valid(inside) {
		return appendBytes(dst, number, inside), exact
	}
	dst = Open(dst, number)
	start, result := len(dst), exact
	for len(inside) != 0 {
		c, size := rawjson.DecodeRune(inside)
		if c == utf8.RuneError {
			result = respelled
		}
		dst, inside = utf8.AppendRune(dst, c), inside[size:]
	}
	return Close(dst, start), result
}

// appendNumber appends a number of kind k, without a tag. Senders of JSON often
// quote a 64-bit ID and write a flag as true or false, so those fit too.
func appendNumber(dst []byte, k Kind, text []byte) ([]byte, fit) {
	digits := text
	switch {
	case k == Bool && text[0] == 't':
		return append(dst, 1), respelled
	case k == Bool && text[0] == 'f':
		return append(dst, 0), respelled
	case text[0] == '"':
		digits = text[1 : len(text)-1]
	}
	if len(digits) == 0 || digits[0] != '-' && (digits[0] < '0' || digits[0] > '9') {
		return dst, misfit
	}

	var buffer [64]byte
	var spelling []byte
	switch k {
	case Double, Float:
		size := 64
		if k == Float {
			size = 32
		}
		f, err := strconv.ParseFloat(mem.AsString(digits), size)
		if err == nil {
			spelling, err = jsonrt.AppendFloat(buffer[:0], f, size)
		}
		if err != nil {
			return dst, misfit
		}
		if k == Double {
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
		} else {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(f)))
		}
	case Fixed64:
		n, err := strconv.ParseUint(mem.AsString(digits), 10, 64)
		if err != nil {
			return dst, misfit
		}
		dst, spelling = binary.LittleEndian.AppendUint64(dst, n), strconv.AppendUint(buffer[:0], n, 10)
	default:
		n, err := strconv.ParseInt(mem.AsString(digits), 10, 64)
		if err != nil || k == Int32 && n != int64(int32(n)) || k == Bool && uint64(n) > 1 {
			return dst, misfit
		}
		dst, spelling = binary.AppendUvarint(dst, uint64(n)), strconv.AppendInt(buffer[:0], n, 10)
	}
	if !bytes.Equal(spelling, text) {
		return dst, respelled
	}
	return dst, exact
}
