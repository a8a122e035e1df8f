// Package termtext keeps text from a log from steering the terminal it is shown on.
package termtext

import (
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// Append appends s as one line of inert text. Control characters, line and
// direction marks and invalid UTF-8 are spelled \uXXXX, which inside a JSON
// string means the same.
func Append(dst []byte, s string) []byte { return escape(dst, s, false) }

// Line is Append for a string.
func Line(s string) string { return string(Append(nil, s)) }

func escape(dst []byte, s string, keepLayout bool) []byte {
	start := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c < 0x7f || keepLayout && (c == '\n' || c == '\t') {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			dst = fmt.Appendf(append(dst, s[start:i]...), `\u%04x`, r)
			start = i + size
		}
		i += size
	}
	return append(dst, s[start:]...)
}

// NewWriter returns a writer that escapes as Append does, but for newlines and
// tabs. No character may be split between two writes.
func NewWriter(w io.Writer) io.Writer { return &writer{dst: w} }

type writer struct {
	dst io.Writer
	buf []byte
}

func (w *writer) Write(p []byte) (int, error) {
	w.buf = escape(w.buf[:0], string(p), true)
	if _, err := w.dst.Write(w.buf); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Plural returns a count and its noun, as in "1 record" and "2 records".
func Plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
