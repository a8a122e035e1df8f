package rtbjson

import (
	"encoding/binary"
	"slices"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/simd"
)

// What is escaped for HTML can only stand inside strings. So one pass over the finished
// text serves keys, values and raw messages alike.

// output returns the finished text, which is valid until e is released.
func (e *encoder) output() []byte {
	if e.escapeHTML {
		return e.escapeForHTML(e.text)
	}
	return e.text
}

const escapeSize = len(`\u003c`)

// htmlEscapes holds the escapes of '<', '>' and '&', each in the low bytes of a word.
var htmlEscapes = func() (escapes [256]uint64) {
	for c, escape := range map[byte]string{'<': `\u003c`, '>': `\u003e`, '&': `\u0026`} {
		escapes[c] = binary.LittleEndian.Uint64([]byte(escape + "  "))
	}
	return escapes
}()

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
		if size := written + end - read + count*escapeSize + simd.Padding; size > len(e.escaped) {
			e.escaped = append(e.escaped[:written], make([]byte, mem.Doubled(size)-written)...)
		}
		read, written = escapeMarked(e.escaped, text, e.marks[:count], start, read, written)
	}
	if written == 0 {
		return text
	}
	out := append(e.escaped[:written], text[read:]...)
	e.escaped = out[:cap(out)]
	return out
}

// escapeMarked copies text to out up to each mark, which counts from start, and escapes the
// character there. It returns how far it has read and written. It copies whole blocks,
// for which both sides need simd.Padding bytes to spare.
func escapeMarked(out, text []byte, marks []uint16, start, read, written int) (int, int) {
	from, to := addressOf(&text[0]), addressOf(&out[0])
	for _, mark := range marks {
		at := start + int(mark)
		escape, size := htmlEscapes[*as[byte](add(from, uintptr(at)))], 1
		if escape == 0 {
			if escape, size = separatorEscape(text, at); escape == 0 {
				continue
			}
		}
		copyBlock(add(to, uintptr(written)), add(from, uintptr(read)))
		for n := blockSize; n < at-read; n += blockSize {
			copyBlock(add(to, uintptr(written+n)), add(from, uintptr(read+n)))
		}
		written += at - read
		binary.LittleEndian.PutUint64(as[[8]byte](add(to, uintptr(written)))[:], escape)
		written, read = written+escapeSize, at+size
	}
	return read, written
}

// separatorEscape returns the escape and the size of a U+2028 or U+2029 at text[i].
func separatorEscape(text []byte, i int) (escape uint64, size int) {
	const escapeOfLine = '\\' | 'u'<<8 | '2'<<16 | '0'<<24 | '2'<<32 | '8'<<40
	if i+2 < len(text) && text[i+1] == 0x80 && text[i+2]&^1 == 0xa8 {
		return escapeOfLine + uint64(text[i+2]&1)<<40, len("\u2028")
	}
	return 0, 0
}
