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
func (s *scanner) scan(text []byte, maxDepth int) verdict {
	i, want := s.pos, s.want
	for i < len(text) {
		switch s.within {
		case inString:
			if i = stringStop(text, i); i >= len(text) {
				continue
			}
			switch {
			case text[i] == '\n':
				return s.stop(i, want, faulty)
			case text[i] == '"':
				s.within = noToken
			case i+1 == len(text):
				return s.stop(i, want, open)
			case text[i+1] != '\n':
				i++
			}
			i++
			continue
		case inScalar:
			for i < len(text) && !endsScalar[text[i]] {
				i++
			}
			if i < len(text) {
				s.within = noToken
			}
			continue
		}

		var is, next tokens
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n':
			for i++; i < len(text) && text[i] == ' '; {
				i++
			}
			continue
		case '"':
			is, next, s.within = value, comma|closer, inString
			if want&key != 0 {
				is, next = key, colon
			}
		case ':':
			is, next = colon, value
		case ',':
			is, next = comma, value
			if s.closers[len(s.closers)-1] == '}' {
				next = key
			}
		case '{', '[':
			// One level of slack leaves the exact limit to the decoder.
			if len(s.closers)-1 > maxDepth {
				return s.stop(i, want, faulty)
			}
			is, next = value, value|closer
			if c == '{' {
				next = key | closer
			}
			s.closers = append(s.closers, c+2) // in ASCII, as for both brackets
		case '}', ']':
			last := len(s.closers) - 1
			if want&closer == 0 || s.closers[last] != c {
				return s.stop(i, want, faulty)
			}
			if last == 0 {
				return s.stop(i+1, want, closed)
			}
			is, next, s.closers = closer, comma|closer, s.closers[:last]
		default:
			is, next, s.within = value, comma|closer, inScalar
		}
		if want&is == 0 {
			return s.stop(i, want, faulty)
		}
		i, want = i+1, next
	}
	return s.stop(i, want, open)
}

func (s *scanner) stop(pos int, want tokens, v verdict) verdict {
	s.pos, s.want = pos, want
	return v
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
