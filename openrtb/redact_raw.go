package openrtb

import (
	"bytes"
	"strconv"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// scrubResult says what the policy made of some JSON or text.
type scrubResult uint8

const (
	unchanged scrubResult = iota
	changed
	unreadable // it may hold personal data that can't be taken out, so it must go whole
)

// scrubJSON returns what the policy leaves of a valid object or array that lies
// depth strings deep. If that is not text itself, it is valid until the next call.
func (r *redactor) scrubJSON(text []byte, about subject, depth int) ([]byte, scrubResult) {
	if about&aboutEIDs != 0 && r.chose(chooseEIDs) {
		about |= aboutID // the EIDs are still there, so they are being hashed
	}
	if r.isPlainlyClean(text, about) {
		return text, unchanged
	}
	buffers := &r.buffers[depth]
	s := scrubber{Cursor: rawjson.NewCursor(text), text: text, depth: depth, out: buffers.scrubbed[:0]}
	s.container(r, about)
	if s.copied == 0 {
		return text, unchanged
	}
	s.cut(len(text), len(text))
	buffers.scrubbed = s.out
	return s.out, changed
}

// isPlainlyClean reports whether no key or string in valid JSON is of interest, as in
// most ext. It needs no structure, so it takes a third of a scrubber's instructions.
func (r *redactor) isPlainlyClean(text []byte, about subject) bool {
	if about&aboutID != 0 {
		return false
	}
	for i := 0; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		end := rawjson.StringEnd(text, i)
		switch inside := text[i+1 : end-1]; text[end] {
		case ':':
			if treat, inner := r.treatmentOf(inside, about); treat != keepMember || inner != about || isPairValue(inside) {
				return false
			}
		case ',', '}', ']':
			if mayHoldPairs(inside) || isURL(inside) {
				return false
			}
			if before := text[i-1]; text[end] == ',' && before != ':' && before != ',' { // it may be the name of a pair
				if treat, inner := r.treatmentOf(inside, about); treat != keepMember || inner != about {
					return false
				}
			}
		default:
			return false
		}
		i = end
	}
	return true
}

// A scrubber rewrites valid JSON in one pass. It copies nothing before the first change.
type scrubber struct {
	rawjson.Cursor
	text   []byte
	depth  int
	out    []byte // what text[:copied] has become
	copied int
}

// container scrubs the object or array at the cursor.
func (s *scrubber) container(r *redactor, about subject) {
	pairName := s.nameOfArrayPair()
	isObject := s.Token()[0] == '{'
	for index := 0; s.More(); index++ {
		start, withheld := s.Pos, r.withheld.count
		treat, inner := keepMember, about
		var key []byte
		if isObject {
			key = s.Key()
			treat, inner = r.treatmentOf(key, about)
			switch {
			case s.Peek() == '"' && isPairName(key):
				pairName = s.text[s.Pos+1 : rawjson.StringEnd(s.text, s.Pos)-1]
			case isPairValue(key):
				if pairName == nil {
					pairName = nameAfterValue(s.Cursor)
				}
				if pairName != nil {
					treat, inner = r.treatmentOf(pairName, about)
				}
				pairName = nil
			}
		} else if index == 1 && pairName != nil {
			treat, inner = r.treatmentOf(pairName, about)
		}
		if !s.value(r, treat, inner) {
			s.remove(start)
		}
		if withheld == 0 && r.withheld.count > 0 {
			r.withheld.steps = append(r.withheld.steps, stepTo(key, index))
		}
	}
	s.Token()
}

// nameOfArrayPair returns the name if the cursor is at an element of an array, and
// that element is a pair such as ["Cookie","x"].
func (s *scrubber) nameOfArrayPair() []byte {
	c := s.Cursor
	if c.Peek() != '[' || c.Pos == 0 || c.Separator() == ':' {
		return nil
	}
	if c.Token(); c.Peek() != '"' {
		return nil
	}
	if name := c.Key(); c.More() && skipFlatValue(&c) && !c.More() {
		return name
	}
	return nil
}

// nameAfterValue returns the name of a pair that is written as {"value":"x","name":"Cookie"},
// given a cursor at its value.
func nameAfterValue(c rawjson.Cursor) []byte {
	if skipFlatValue(&c) && c.More() && isPairName(c.Key()) && c.Peek() == '"' {
		return c.Key()
	}
	return nil
}

// skipFlatValue passes over a scalar or an array of scalars, and reports whether there
// was one. Looking ahead through more would take quadratic time on deep nesting.
func skipFlatValue(c *rawjson.Cursor) bool {
	if first := c.Token()[0]; first != '[' {
		return first != '{'
	}
	for c.More() {
		if first := c.Token()[0]; first == '[' || first == '{' {
			return false
		}
	}
	c.Token()
	return true
}

func stepTo(key []byte, index int) jsonpath.Step {
	if key == nil {
		return jsonpath.Step{Kind: jsonpath.Element, Index: index}
	}
	return jsonpath.Step{Key: string(rawjson.Unescape(key))}
}

// value scrubs the value at the cursor, and reports whether its item may stay.
func (s *scrubber) value(r *redactor, treat treatment, about subject) bool {
	if treat == hashMember {
		treat, about = keepMember, about|aboutID
	}
	first := s.Peek()
	if (first == '{' || first == '[') && (treat == keepMember || treat == shortenMember) {
		s.container(r, about)
		return true
	}
	start := s.Pos
	value := s.Value()
	switch {
	case treat == removeMember:
		return false
	case first == 't' || first == 'f' || first == 'n':
		return true // "lat" is also short for "limit ad tracking"
	case treat == truncateMember && len(value) == 1:
		return true // a digit is no address, but a code, as in Google's privacy_treatments
	case first == '"':
		value = r.buffers[s.depth].unescape(value[1 : len(value)-1])
	}

	switch {
	case treat == withholdMember && (first == '"' || first == '{' || first == '['):
		r.withheld.add()
		return false
	case treat == truncateMember || treat == roundMember:
		return s.coarsen(r, start, value, treat)
	case about&aboutID != 0:
		s.replace(start, r.hasher.pseudonym(r.policy.hashKey, value))
	case first == '"':
		return s.string(r, start, value, treat, about)
	}
	return true
}

// string scrubs the characters of the string that was read from start on.
func (s *scrubber) string(r *redactor, start int, text []byte, treat treatment, about subject) bool {
	short := text
	if treat == shortenMember || isURL(text) && r.chose(chooseQueries) {
		var ok bool
		if short, ok = cutQuery(text); !ok {
			return false
		}
	}
	left, result := r.scrubText(short, about, s.depth+1)
	switch {
	case result == unreadable:
		r.withheld.add()
		return false
	case result == changed || len(short) < len(text):
		s.replace(start, left)
	}
	return true
}

// coarsen truncates or rounds the value that was read from start on, if it can.
func (s *scrubber) coarsen(r *redactor, start int, value []byte, treat treatment) bool {
	quote := ""
	if s.text[start] == '"' {
		quote = `"`
	}
	var buf [longestIP + len(`""`)]byte
	coarse := append(buf[:0], quote...)
	if treat == truncateMember {
		addr, ok := r.truncateIP(mem.AsString(value))
		if !ok {
			return false
		}
		coarse = addr.AppendTo(coarse)
	} else {
		degrees, err := strconv.ParseFloat(mem.AsString(value), 64)
		degrees, ok := r.roundDegrees(degrees)
		if err != nil || !ok {
			return false
		}
		coarse = strconv.AppendFloat(coarse, degrees, 'f', -1, 64)
	}
	if coarse = append(coarse, quote...); !bytes.Equal(coarse, s.text[start:s.End]) {
		s.cut(start, s.End)
		s.out = append(s.out, coarse...)
	}
	return true
}

// replace puts a string in the place of the value that was read from start on.
func (s *scrubber) replace(start int, text []byte) {
	s.cut(start, s.End)
	s.out = rawjson.AppendString(s.out, mem.AsString(text))
}

// remove leaves out the item that was read from start on, and one comma beside it.
func (s *scrubber) remove(start int) {
	if s.More() {
		s.cut(start, s.Pos)
		return
	}
	s.cut(start, s.End)
	s.out = bytes.TrimSuffix(bytes.TrimRight(s.out, " \t\r\n"), []byte(","))
}

// cut leaves text[start:end] out.
func (s *scrubber) cut(start, end int) {
	s.out, s.copied = append(s.out, s.text[s.copied:start]...), end
}
