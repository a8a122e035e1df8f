package rtbjson

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/rtbench/rtbench/internal/simd"
)

// What is escaped for HTML can only stand inside strings. So one pass over the finished
// text serves keys, values and raw messages alike, and it is the copy that the caller
// needs anyway.

// appendOutput appends the finished text to dst.
func (e *encoder) appendOutput(dst []byte) []byte {
	if e.escapeHTML {
		return e.appendEscaped(dst, e.text)
	}
	return append(dst, e.text...)
}

const escapeSize = len(`\u003c`)

// htmlEscapes holds the escapes of '<', '>' and '&', each in the low bytes of a word.
var htmlEscapes = func() (escapes [256]uint64) {
	for c, escape := range map[byte]string{'<': `\u003c`, '>': `\u003e`, '&': `\u0026`} {
		escapes[c] = binary.LittleEndian.Uint64([]byte(escape + "  "))
	}
	return escapes
}()

// appendEscaped appends text with '<', '>', '&', U+2028 and U+2029 escaped.
func (e *encoder) appendEscaped(dst, text []byte) []byte {
	const move = 32
	text = slices.Grow(text, simd.Padding)
	words := (len(text) + 63) / 64
	e.marks = slices.Grow(e.marks[:0], words)[:words]
	count := simd.MarkHTML(e.marks, text)
	if count == 0 {
		return append(dst, text...)
	}

	// Short stretches are copied in one move of fixed size, for which both sides have room.
	dst = slices.Grow(dst, len(text)+count*(escapeSize-1)+move)
	out, in := dst[:cap(dst)], text[:len(text)+move]
	written, read := len(dst), 0
	for word, marks := range e.marks {
		for ; marks != 0; marks &= marks - 1 {
			at := word*64 + bits.TrailingZeros64(marks)
			escape, size := htmlEscapes[in[at]], 1
			if escape == 0 {
				if escape, size = separatorEscape(text[at:]); escape == 0 {
					continue
				}
			}
			if at-read <= move {
				*(*[move]byte)(out[written:]) = [move]byte(in[read:])
			} else {
				copy(out[written:], in[read:at])
			}
			written += at - read
			binary.LittleEndian.PutUint64(out[written:], escape)
			written, read = written+escapeSize, at+size
		}
	}
	return append(dst[:written], text[read:]...)
}

// separatorEscape returns the escape and the size of a U+2028 or U+2029 that starts text.
func separatorEscape(text []byte) (escape uint64, size int) {
	const line, paragraph = "\u2028", "\u2029"
	switch string(text[:min(len(line), len(text))]) {
	case line:
		return binary.LittleEndian.Uint64([]byte(`\u2028  `)), len(line)
	case paragraph:
		return binary.LittleEndian.Uint64([]byte(`\u2029  `)), len(paragraph)
	}
	return 0, 0
}
