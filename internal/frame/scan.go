package frame

import (
	"encoding/binary"
	"math/bits"
)

// A scanner finds the end of an object, or the first token that is out of
// place in it. It takes any run of other bytes for a number or literal, and
// does not check escapes: neither moves the end. It can stop at any byte, and
// go on when there is more text.
type scanner struct {
	pos     int
	want    tokens
	within  within
	closers []byte // of the open objects and arrays
}

// tokens is a set of the kinds of token.
type tokens uint8

const (
	value tokens = 1 << iota
	key
	colon
	comma
	closer
)

// within is the token that the text ended in.
type within uint8

const (
	noToken within = iota
	inString
	inScalar
)

type verdict uint8

const (
	open   verdict = iota // more text is needed
	closed                // the object ends before pos
	faulty                // the byte at pos is out of place
)

var endsScalar = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true,
	'{': true, '}': true, '[': true, ']': true, ',': true, ':': true, '"': true,
}

func (s *scanner) reset() { *s = scanner{want: value, closers: s.closers[:0]} }

// scan goes on through text, which must begin with the text of the last call.
//
// Each of a run of cut lines seems to hold all that follow it. Giving up at a line
// break more than maxDepth levels down bounds how often those are scanned.
func (s *scanner) scan(text []byte, maxDepth int) verdict {
	i, want := s.pos, s.want
	switch s.within {
	case inString:
		i = s.restOfString(text, i)
	case inScalar:
		i = s.restOfScalar(text, i)
	}
	for s.within == noToken && i < len(text) {
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n':
			if c == '\n' && len(s.closers) > maxDepth {
				return s.stop(i, want, faulty)
			}
			for i++; i < len(text) && text[i] == ' '; {
				i++
			}
		case '"':
			if want&(key|value) == 0 {
				return s.stop(i, want, faulty)
			}
			if i = stringStop(text, i+1); i < len(text) && text[i] == '"' {
				i++
			} else {
				i = s.restOfString(text, i)
			}
			switch {
			case want&key == 0:
				want = comma | closer
			case s.within == noToken && i < len(text) && text[i] == ':':
				i, want = i+1, value
			default:
				want = colon
			}
		case ':':
			if want != colon {
				return s.stop(i, want, faulty)
			}
			i, want = i+1, value
		case ',':
			if want&comma == 0 {
				return s.stop(i, want, faulty)
			}
			if i, want = i+1, value; s.closers[len(s.closers)-1] == '}' {
				want = key
			}
		case '{', '[':
			if want&value == 0 {
				return s.stop(i, want, faulty)
			}
			if i, want = i+1, value|closer; c == '{' {
				want = key | closer
			}
			s.closers = append(s.closers, c+2) // in ASCII, for both kinds
		case '}', ']':
			last := len(s.closers) - 1
			if want&closer == 0 || s.closers[last] != c {
				return s.stop(i, want, faulty)
			}
			if last == 0 {
				return s.stop(i+1, want, closed)
			}
			i, want, s.closers = i+1, comma|closer, s.closers[:last]
		default:
			if want&value == 0 {
				return s.stop(i, want, faulty)
			}
			i, want = s.restOfScalar(text, i), comma|closer
		}
	}
	if s.within == inString && i < len(text) && text[i] == '\n' {
		return s.stop(i, want, faulty)
	}
	return s.stop(i, want, open)
}

func (s *scanner) stop(pos int, want tokens, v verdict) verdict {
	s.pos, s.want = pos, want
	return v
}

// restOfString returns the offset after the closing quote. Failing that, it stays
// within the string: at a newline, a backslash that ends the text, or the end.
func (s *scanner) restOfString(text []byte, i int) int {
	for s.within = inString; ; i++ {
		switch i = stringStop(text, i); {
		case i == len(text) || text[i] == '\n':
			return i
		case text[i] == '"':
			s.within = noToken
			return i + 1
		case i+1 == len(text):
			return i
		case text[i+1] != '\n':
			i++
		}
	}
}

func (s *scanner) restOfScalar(text []byte, i int) int {
	for s.within = inScalar; i < len(text); i++ {
		if endsScalar[text[i]] {
			s.within = noToken
			break
		}
	}
	return i
}

// stringStop returns the offset of the first quote, backslash or newline from
// text[i] on, or len(text).
func stringStop(text []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; len(text)-i >= 8; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		q, b, n := word^(ones*'"'), word^(ones*'\\'), word^(ones*'\n')
		if found := ((q-ones)&^q | (b-ones)&^b | (n-ones)&^n) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] != '\n' {
		i++
	}
	return i
}
