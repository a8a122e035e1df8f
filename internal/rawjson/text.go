package rawjson

import (
	"bytes"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Equal reports whether the inside of a JSON string, such as a Key, spells name.
func Equal(raw []byte, name string) bool { return equal(raw, name, false) }

// EqualFold is Equal in any letter case. It folds as encoding/json does, by
// Unicode's simple rules.
func EqualFold(raw []byte, name string) bool { return equal(raw, name, true) }

func equal(raw []byte, name string, fold bool) bool {
	for len(raw) > 0 && len(name) > 0 {
		got, gotSize := rune(raw[0]), 1
		if got == '\\' || got >= utf8.RuneSelf {
			got, gotSize = DecodeRune(raw)
		}
		want, wantSize := utf8.DecodeRuneInString(name)
		if got != want && (!fold || FoldRune(got) != FoldRune(want)) {
			return false
		}
		raw, name = raw[gotSize:], name[wantSize:]
	}
	return len(raw) == 0 && len(name) == 0
}

// FoldRune returns one rune for all the letter cases of r. If an ASCII letter
// is among them, it is the lower-case one.
func FoldRune(r rune) rune {
	if r >= utf8.RuneSelf {
		r = leastFold(r)
	}
	if 'A' <= r && r <= 'Z' {
		r += 'a' - 'A'
	}
	return r
}

func leastFold(r rune) rune {
	for {
		next := unicode.SimpleFold(r)
		if next <= r {
			return next
		}
		r = next
	}
}

// DecodeRune returns the first character of the inside of a JSON string, which
// must not be empty, and the number of bytes that spell it. Invalid UTF-8, a
// lone surrogate and a bad escape give U+FFFD.
func DecodeRune(raw []byte) (r rune, size int) {
	if raw[0] != '\\' {
		return utf8.DecodeRune(raw)
	}
	if len(raw) < 2 {
		return utf8.RuneError, 1
	}
	switch c := raw[1]; c {
	case '"', '\\', '/':
		return rune(c), 2
	case 'b':
		return '\b', 2
	case 'f':
		return '\f', 2
	case 'n':
		return '\n', 2
	case 'r':
		return '\r', 2
	case 't':
		return '\t', 2
	}
	if r = codeUnit(raw); r < 0 {
		return utf8.RuneError, 2
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	if r = utf16.DecodeRune(r, codeUnit(raw[6:])); r == utf8.RuneError {
		return r, 6
	}
	return r, 12
}

// codeUnit returns the value of a leading \uXXXX, or -1.
func codeUnit(raw []byte) rune {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return -1
	}
	var r rune
	for _, c := range raw[2:6] {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			r = r<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			r = r<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// Inside returns what stands between the quotes of a JSON string, escapes and
// all. For any other value, ok is false.
func Inside(value []byte) (raw []byte, ok bool) {
	n := len(value)
	if n < 2 || value[0] != '"' || value[n-1] != '"' {
		return nil, false
	}
	return value[1 : n-1 : n-1], true
}

// Unescape returns the characters that the inside of a JSON string spells. That
// is raw itself, unless it holds an escape or invalid UTF-8.
func Unescape(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return raw
	}
	return AppendUnescaped(make([]byte, 0, len(raw)), raw)
}

// AppendUnescaped appends the characters that the inside of a JSON string spells.
func AppendUnescaped(dst, raw []byte) []byte {
	for len(raw) > 0 {
		r, size := DecodeRune(raw)
		dst, raw = utf8.AppendRune(dst, r), raw[size:]
	}
	return dst
}
