package openrtb

import (
	"bytes"
	"strconv"

	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// redactRaw returns what the policy leaves of an Ext or Unknown: text itself if
// that is all of it, and nil if it is nothing.
func (r *redactor) redactRaw(text []byte, drop bool, about subject) []byte {
	switch {
	case drop:
		return nil
	case !r.scrubs:
		return text
	case jsonrt.Check(text) != nil:
		return nil
	}
	// A bare value has no key to judge it by, and a string may be more JSON.
	if kind := rawjson.KindOf(text); kind != rawjson.Object && kind != rawjson.Array {
		return nil
	}
	s := scrubber{text: text}
	s.container(r, rawjson.SkipSpace(text, 0), about)
	if s.out == nil {
		return text
	}
	if s.out = append(s.out, text[s.copied:]...); rawjson.Empty(s.out) {
		return nil
	}
	return s.out
}

// scrubber rewrites valid JSON in one pass, however deep it is nested.
type scrubber struct {
	text   []byte
	out    []byte // what text[:copied] has become; nil until the first change
	copied int
}

// container scrubs the object or array that opens at i, and returns its end.
func (s *scrubber) container(r *redactor, i int, about subject) int {
	text := s.text
	for i++; ; {
		switch text[i] {
		case '}', ']':
			return i + 1
		case '{', '[':
			i = s.container(r, i, about)
		case '"':
			end := rawjson.StringEnd(text, i)
			if next := rawjson.SkipSpace(text, end); text[next] == ':' {
				end = s.member(r, i, end, rawjson.SkipSpace(text, next+1), about)
			}
			i = end
		default:
			i++
		}
	}
}

// member scrubs the member whose key is text[start:keyEnd], and returns its end.
func (s *scrubber) member(r *redactor, start, keyEnd, valueStart int, about subject) int {
	treat, about := r.treatmentOf(s.text[start+1:keyEnd-1], about)
	if c := s.text[valueStart]; treat == keepMember && (c == '{' || c == '[') {
		return s.container(r, valueStart, about)
	}
	end := rawjson.ValueEnd(s.text, valueStart)
	if treat == keepMember {
		return end
	}
	var buf [64]byte
	value := s.text[valueStart:end]
	switch coarse := r.appendCoarse(buf[:0], value, treat); {
	case coarse == nil:
		s.remove(start, end)
	case !bytes.Equal(coarse, value):
		s.cut(valueStart, end)
		s.out = append(s.out, coarse...)
	}
	return end
}

// cut leaves text[start:end] out.
func (s *scrubber) cut(start, end int) {
	if s.out == nil {
		s.out = make([]byte, 0, len(s.text)-(end-start)+len(`"255.255.255.0"`))
	}
	s.out, s.copied = append(s.out, s.text[s.copied:start]...), end
}

// remove leaves out a member and one comma beside it.
func (s *scrubber) remove(start, end int) {
	if next := rawjson.SkipSpace(s.text, end); s.text[next] == ',' {
		s.cut(start, rawjson.SkipSpace(s.text, next+1))
		return
	}
	s.cut(start, end)
	s.out = bytes.TrimSuffix(bytes.TrimRight(s.out, " \t\r\n"), []byte(","))
}

// appendCoarse appends the truncated or rounded form of a value. It returns nil
// if the member must go.
func (r *redactor) appendCoarse(dst, value []byte, treat treatment) []byte {
	if treat == removeMember {
		return nil
	}
	if kind := rawjson.KindOf(value); kind == rawjson.Bool || kind == rawjson.Null {
		return append(dst, value...) // "lat" is also short for "limit ad tracking"
	}
	quote := ""
	if inside, ok := rawjson.Inside(value); ok {
		value, quote = rawjson.Unescape(inside), `"`
	}
	dst = append(dst, quote...)
	if treat == truncateMember {
		addr, ok := r.truncateIP(string(value))
		if !ok {
			return nil
		}
		return append(addr.AppendTo(dst), quote...)
	}
	degrees, err := strconv.ParseFloat(string(value), 64)
	degrees, ok := r.roundDegrees(degrees)
	if err != nil || !ok {
		return nil
	}
	return append(strconv.AppendFloat(dst, degrees, 'f', -1, 64), quote...)
}
