package rtbjson

import (
	"slices"

	"github.com/rtbench/rtbench/internal/simd"
)

// What is escaped for HTML can only stand inside strings. So one pass over the finished
// text serves keys, values and raw messages alike.

// output returns the finished text, which is valid until e is released.
func (e *encoder) output() []byte {
	if e.escapeHTML {
		e.text = slices.Grow(e.text, simd.Padding) // here, so that the next value has the room too
		return e.escapeForHTML(e.text)
	}
	return e.text
}

// escapeForHTML returns text with '<', '>', '&', U+2028 and U+2029 escaped. The result
// is valid until the next call.
func (e *encoder) escapeForHTML(text []byte) []byte {
	text = slices.Grow(text, simd.Padding)
	read, written := 0, 0
	for start := 0; start < len(text); start += simd.MarkSpan {
		end := min(start+simd.MarkSpan, len(text))
		count := simd.MarkHTML(&e.marks, text[start:end])
		if count == 0 {
			continue
		}
		if size := written + end - read + count*simd.HTMLEscapeSize + simd.Padding; size > cap(e.escaped) {
			e.escaped = slices.Grow(e.escaped[:written], size-written)
		}
		var n int
		read, n = simd.EscapeMarked(e.escaped[written:cap(e.escaped)], text, e.marks[:count], start, read)
		written += n
	}
	if written == 0 {
		return text
	}
	e.escaped = append(e.escaped[:written], text[read:]...)
	return e.escaped
}
