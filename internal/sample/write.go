package sample

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"unicode/utf16"
)

// A value is an object, an array, a string, an int, an int64, a float64 or a bool.
type (
	value  = any
	array  []value
	object []member
	member struct {
		key   string
		value value // nil leaves the member out
	}
)

// habits are the ways in which one sender's JSON library differs from another's.
type habits struct {
	order       func(a, b member) int // nil keeps the order of construction
	escapeSlash bool
	escapeHTML  bool
	escapeUTF8  bool
	spaced      bool // a space follows each colon and comma
}

var senders = []habits{
	{},
	{escapeHTML: true},
	{escapeSlash: true, escapeUTF8: true},
	{order: alphabetical, escapeHTML: true},
	{order: alphabetical, escapeUTF8: true, spaced: true},
	{order: hashOrder("a")},
	{order: hashOrder("b"), escapeSlash: true},
	{order: hashOrder("c")},
}

func alphabetical(a, b member) int { return cmp.Compare(a.key, b.key) }

// hashOrder is the arbitrary but steady order of a sender that walks a hash table.
func hashOrder(salt string) func(a, b member) int {
	hash := func(m member) uint32 { return crc32.ChecksumIEEE([]byte(salt + m.key)) }
	return func(a, b member) int { return cmp.Compare(hash(a), hash(b)) }
}

// write renders v as one of the senders would.
func (g *Generator) write(v value) []byte {
	return slices.Clip(pick(g, senders...).appendValue(nil, v))
}

func (h habits) appendValue(dst []byte, v value) []byte {
	switch v := v.(type) {
	case object:
		return h.appendObject(dst, v)
	case array:
		dst = append(dst, '[')
		for i, elem := range v {
			if i > 0 {
				dst = h.appendSeparator(dst, ',')
			}
			dst = h.appendValue(dst, elem)
		}
		return append(dst, ']')
	case string:
		return h.appendString(dst, v)
	case float64:
		return strconv.AppendFloat(dst, v, 'f', -1, 64)
	case int, int64, bool:
		return fmt.Append(dst, v)
	}
	panic(fmt.Sprintf("sample: %T is not a JSON value", v))
}

func (h habits) appendObject(dst []byte, o object) []byte {
	o = slices.DeleteFunc(slices.Clone(o), func(m member) bool { return m.value == nil })
	if h.order != nil {
		slices.SortStableFunc(o, h.order)
	}
	dst = append(dst, '{')
	for i, m := range o {
		if i > 0 {
			dst = h.appendSeparator(dst, ',')
		}
		dst = h.appendString(dst, m.key)
		dst = h.appendSeparator(dst, ':')
		dst = h.appendValue(dst, m.value)
	}
	return append(dst, '}')
}

func (h habits) appendSeparator(dst []byte, sep byte) []byte {
	if h.spaced {
		return append(dst, sep, ' ')
	}
	return append(dst, sep)
}

func (h habits) appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"', r == '\\', r == '/' && h.escapeSlash:
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case r < ' ', r > '~' && h.escapeUTF8, h.escapeHTML && (r == '<' || r == '>' || r == '&'):
			for _, unit := range utf16.AppendRune(nil, r) {
				dst = fmt.Appendf(dst, `\u%04x`, unit)
			}
		default:
			dst = append(dst, string(r)...)
		}
	}
	return append(dst, '"')
}
