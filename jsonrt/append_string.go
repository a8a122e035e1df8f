package jsonrt

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/simd"
)

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD, and
// '<', '>' and '&' stay as they are.
func AppendString(dst []byte, s string) []byte {
	// From this length on, the vector kernel pays for its call.
	const long = 128

	start, n := len(dst), len(s)
	if n >= long {
		return appendEscaped(dst, s)
	}
	if cap(dst)-start < n+2 {
		dst = slices.Grow(dst, n+2)
	}
	dst = dst[:start+n+2]
	from, to := asBytes(s), dst[start+1:]

	// Copy and check in words, the last of which may overlap the one before.
	var special uint64
	switch le := binary.LittleEndian; {
	case n >= 8:
		for i := 0; i < n-8; i += 8 {
			w := le.Uint64(from[i : i+8])
			le.PutUint64(to[i:i+8], w)
			special |= simd.Special(w)
		}
		w := le.Uint64(from[n-8:])
		le.PutUint64(to[n-8:n], w)
		special |= simd.Special(w)
	case n >= 4:
		head, tail := le.Uint32(from), le.Uint32(from[n-4:])
		le.PutUint32(to, head)
		le.PutUint32(to[n-4:n], tail)
		special = simd.Special(uint64(head) | uint64(tail)<<32)
	case n > 0:
		first, middle, last := from[0], from[n/2], from[n-1]
		to[0], to[n/2], to[n-1] = first, middle, last
		special = simd.Special(uint64(first)|uint64(middle)<<8|uint64(last)<<16) & 0xffffff
	}
	if special != 0 {
		return appendEscaped(dst[:start], s)
	}
	dst[start], to[n] = '"', '"'
	return dst
}

// escapeLetters maps a byte to the letter of its two-byte escape, and others to 0.
var escapeLetters = [256]byte{
	'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't',
}

// appendEscaped is AppendString for any string. It scans a piece at a time.
func appendEscaped(dst []byte, s string) []byte {
	const piece = 480
	var bytes, runs [piece + padding]byte

	dst = append(slices.Grow(dst, len(s)+2), '"')
	for s != "" {
		size := min(len(s), piece)
		in := scan(bytes[:], runs[:], asBytes(s[:size]))
		i := 0
		for i < size {
			if cap(dst)-len(dst) >= 2*(size-i)+padding {
				var n int
				i, n = in.escapeASCII(outputOf(dst), i, len(dst))
				dst = dst[:n]
			} else {
				end := in.runEnd(i)
				dst, i = append(dst, s[i:end]...), end
			}
			if i < size {
				var n int
				dst, n = appendCharacter(dst, s[i:])
				i += n
			}
		}
		s = s[i:]
	}
	return append(dst, '"')
}

// escapeASCII copies plain bytes and those with a two-byte escape from i to out
// at n, up to the first other byte. It may write padding bytes too many.
func (in input) escapeASCII(out output, i, n int) (int, int) {
	for {
		end := in.runEnd(i)
		wideCopy(out, n, in, i)
		for k := 32; i+k < end; k += 32 {
			wideCopy(out, n+k, in, i+k)
		}
		n += end - i
		letter := escapeLetters[in.at(end)]
		if letter == 0 {
			return end, n
		}
		out.set(n, '\\')
		out.set(n+1, letter)
		i, n = end+1, n+2
	}
}

// appendCharacter appends the first character of s, and returns its length in s.
func appendCharacter(dst []byte, s string) ([]byte, int) {
	const hex = "0123456789abcdef"
	c, size := utf8.DecodeRuneInString(s)
	switch {
	case escapeLetters[s[0]] != 0:
		return append(dst, '\\', escapeLetters[s[0]]), 1
	case c < ' ' || c == '\u2028' || c == '\u2029': // the last two end a line for some readers
		return append(dst, '\\', 'u', hex[c>>12], hex[c>>8&15], hex[c>>4&15], hex[c&15]), size
	default:
		return utf8.AppendRune(dst, c), size
	}
}

// AppendStrings appends an array of strings, or null.
func AppendStrings(dst []byte, values []string) []byte {
	if values == nil {
		return append(dst, "null"...)
	}
	start := len(dst)
	for _, s := range values {
		dst = AppendString(append(dst, ','), s)
	}
	return CloseArray(dst, start)
}

// AppendStringInString appends the JSON text of s as a string, for the tag option "string".
func AppendStringInString(dst []byte, s string) []byte {
	start := len(dst)
	dst = AppendString(dst, s)
	return quoteTail(dst, start)
}

// quoteTail replaces dst[start:] by its JSON string.
func quoteTail(dst []byte, start int) []byte {
	end := len(dst)
	dst = AppendString(dst, asString(dst[start:]))
	return append(dst[:start], dst[end:]...)
}
