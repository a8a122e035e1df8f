package jsonrt

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/simd"
)

// String reads a string. Null is "".
func (r *Reader) String(i int, flags Flags) (string, int) {
	in := r.in
	if end := in.runEnd(i + 1); in.at(i) == '"' && in.at(end) == '"' && flags&Quoted == 0 {
		return in.str(i+1, end), end + 1
	}
	s, next, present := r.stringSlow(i, flags)
	if !present && flags&Required != 0 {
		s = Missing()
	}
	return s, next
}

// StringPtr reads an optional string. It does not take the flag [Quoted].
func (r *Reader) StringPtr(i int, flags Flags) (*string, int) {
	in := r.in
	if end := in.runEnd(i + 1); in.at(i) == '"' && in.at(end) == '"' && !r.arena.Strings.Full() {
		p := r.arena.Strings.Next()
		*p = in.str(i+1, end)
		return p, end + 1
	}
	return r.stringPtrSlow(i, flags)
}

func (r *Reader) stringPtrSlow(i int, flags Flags) (*string, int) {
	s, next, present := r.stringSlow(i, flags)
	if !present {
		return nil, next
	}
	return add(r, i, &r.arena.Strings, s), next
}

// Strings reads an array of strings.
func (r *Reader) Strings(i int) ([]string, int) { return r.StringsWith(i, 0) }

// StringsWith is [Reader.Strings] for a field that may have the flag [CSV] or [Whole].
func (r *Reader) StringsWith(i int, flags Flags) ([]string, int) {
	in, items, start := r.in, r.arena.Strings.Items, r.arena.Strings.Used
	if in.at(i) == '[' && r.levels > 0 {
		for at, n := i+1, start; uint(n) < uint(len(items)); {
			if in.at(at) != '"' {
				if at = in.indent(at); in.at(at) != '"' {
					break
				}
			}
			end := in.runEnd(at + 1)
			items[n] = in.str(at+1, end)
			n++
			if in.pair(end) == '"'|','<<8 {
				at = end + 2
				continue
			}
			if at = end + 1; in.at(at) != ']' {
				at = in.indent(at)
			}
			if in.at(end) != '"' || in.at(at) != ']' {
				break
			}
			r.arena.Strings.Used = n
			return items[start:n:n], at + 1
		}
	}
	return r.stringsSlow(i, flags)
}

func (r *Reader) stringsSlow(i int, flags Flags) ([]string, int) {
	if r.Splits(i, flags) {
		return SplitStrings(r, (*Slab[string])(&r.arena.Strings), i, flags)
	}
	start := r.arena.Strings.Used
	list, i := r.ArrayWith(i, flags)
	for ; list.More(); list, i = r.Next(list, i) {
		var absent bool
		if i, absent = r.Absent(i, Element); !absent {
			_, i = r.StringPtr(i, 0)
		}
	}
	return since(&r.arena.Strings, start, list), i
}

// stringSlow reads any value that can be a string.
func (r *Reader) stringSlow(i int, flags Flags) (s string, next int, present bool) {
	if r.in.at(i) != '"' {
		var absent bool
		if i, absent = r.Absent(i, 0); absent {
			return "", i, false
		}
	}
	var invalid bool
	switch c := r.in.at(i); {
	case c == '"':
		s, next, invalid = r.unquote(i + 1)
		if flags&Quoted != 0 {
			s = r.innerString(i, s)
		}
	case flags&Quoted != 0:
		panic(r.mismatch(i, ErrType, "a string in a string"))
	case c == '-' || isDigit(c):
		next = r.Skip(i)
		r.repair(i, RepairNumberForString)
		s = r.in.str(i, next)
	case c == '[' && flags&CSV != 0:
		s, next = r.joined(i)
	case c == '[':
		var element int
		element, next = r.onlyElement(i, 0, "a string")
		s, _, _ = r.stringSlow(element, flags)
	case c == '{' && flags&JSONText != 0:
		next = r.Skip(i)
		r.repair(i, RepairObjectForString)
		if s = r.in.str(i, next); !utf8.ValidString(s) {
			s, invalid = r.validText(i, s), true
		}
	default:
		panic(r.mismatch(i, ErrType, "a string"))
	}
	if invalid {
		r.repair(i, RepairInvalidUnicode)
	}
	return s, next, true
}

// peekString reads the string at i without keeping its text, which is valid until
// the next string is read.
func (r *Reader) peekString(i int) (s string, next int) {
	used := r.arena.Text.Used
	s, next, _ = r.unquote(i + 1)
	r.arena.Text.Used = used
	return s, next
}

// joined reads an array of strings as one string.
func (r *Reader) joined(i int) (string, int) {
	r.repair(i, RepairArrayForString)
	start := r.arena.Strings.Used
	words, next := r.Strings(i)
	r.arena.Strings.Used = start

	size := 0
	for _, word := range words {
		size += len(word) + len(",")
	}
	out := r.reserveText(i, size)
	for n, word := range words {
		if n > 0 {
			out = append(out, ',')
		}
		out = append(out, word...)
	}
	return mem.AsString(r.keepText(out)), next
}

// validText copies s, the value at i, with U+FFFD for each invalid byte.
func (r *Reader) validText(i int, s string) string {
	size := 0
	for _, c := range s {
		size += utf8.RuneLen(c)
	}
	out := r.reserveText(i, size)
	for _, c := range s {
		out = utf8.AppendRune(out, c)
	}
	return mem.AsString(r.keepText(out))
}

// innerString returns the string whose JSON text is s, the value at i.
func (r *Reader) innerString(i int, s string) string {
	if len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		inner := s[1 : len(s)-1]
		if !strings.ContainsFunc(inner, func(c rune) bool { return c < utf8.RuneSelf && !simd.Plain(byte(c)) }) {
			return inner
		}
		var decoded string
		if json.Unmarshal([]byte(s), &decoded) == nil {
			r.charge(i, len(decoded))
			return decoded
		}
	}
	panic(r.mismatch(i, ErrType, "a string in a string"))
}

// reserveText returns an empty slice with room for the n bytes that the value at i
// needs. They stay free until keepText takes them.
func (r *Reader) reserveText(i, n int) []byte { return r.reserveTextUpTo(i, n, n) }

// reserveTextUpTo is reserveText for between least and most bytes.
func (r *Reader) reserveTextUpTo(i, least, most int) []byte {
	reserve(r, i, &r.arena.Text, most, least)
	return r.arena.Text.Items[r.arena.Text.Used:r.arena.Text.Used]
}

func (r *Reader) keepText(b []byte) []byte {
	r.arena.Text.Used += len(b)
	return b[:len(b):len(b)]
}
