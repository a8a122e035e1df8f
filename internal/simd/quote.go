package simd

import "unicode/utf8"

// appendString is the project's one escaper. It is AppendString's twin, and takes
// over from that kernel any string that is not plain.
func appendString(dst *[]byte, s string) {
	*dst = append(*dst, '"')
	n := len(*dst)
	read, written := Escape((*dst)[n:cap(*dst)], s)
	if *dst = (*dst)[:n+written]; read < len(s) {
		appendRest(dst, s[read:])
	}
	*dst = append(*dst, '"')
}

// appendRest takes the characters that Escape leaves, and those for which it
// lacks room: a buffer that fits the output never grows.
func appendRest(dst *[]byte, s string) {
	if n := len(*dst); cap(*dst)-n < len(s) {
		*dst = append(*dst, s...) // grows once, to about the right size
		*dst = (*dst)[:n]
	}
	for s != "" {
		var read, written int
		switch n := len(*dst); {
		case s[0] >= utf8.RuneSelf && !escapesUnicode():
		case cap(*dst)-n >= EscapeRoom:
			read, written = Escape((*dst)[n:cap(*dst)], s)
			*dst = (*dst)[:n+written]
		default:
			var room [2 * EscapeRoom]byte
			read, written = Escape(room[:], s)
			*dst = append(*dst, room[:written]...)
		}
		if read == 0 {
			read = appendCharacter(dst, s)
		}
		s = s[read:]
	}
}

// appendCharacter appends the first character of s, and returns its length in s.
func appendCharacter(dst *[]byte, s string) int {
	const hex = "0123456789abcdef"
	c, size := utf8.DecodeRuneInString(s)
	switch {
	case escapeLetters[s[0]] != 0:
		*dst = append(*dst, '\\', escapeLetters[s[0]])
	case c == '\f':
		*dst = append(*dst, `\f`...)
	case c < ' ' || c == '\u2028' || c == '\u2029': // the last two end a line for some readers
		*dst = append(*dst, '\\', 'u', hex[c>>12], hex[c>>8&15], hex[c>>4&15], hex[c&15])
	case size == 1 && c == utf8.RuneError:
		*dst = append(*dst, "\uFFFD"...)
	default:
		*dst = append(*dst, s[:size]...)
	}
	return size
}

// appendStrings is AppendStrings' twin.
func appendStrings(dst *[]byte, values []string) {
	*dst = append(*dst, '[')
	for i, s := range values {
		if i > 0 {
			*dst = append(*dst, ',')
		}
		AppendString(dst, s)
	}
	*dst = append(*dst, ']')
}
