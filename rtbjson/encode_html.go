package rtbjson

import (
	"encoding/binary"
	"math/bits"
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
	words := (len(text) + 63) >> 6
	if len(e.marks) < words {
		e.marks = make([]uint64, 2*words)
	}
	count := simd.MarkHTML(e.marks, text)
	if count == 0 {
		return text
	}
	if size := len(text) + count*(escapeSize-1) + 2*simd.Padding; len(e.escaped) < size {
		e.escaped = make([]byte, mem.Doubled(size))
	}
	return e.escaped[:escapeMarked(addressOf(&e.escaped[0]), text, e.marks[:words])]
}

// escapeMarked writes text to out with the marked characters escaped, and returns the
// length. It copies whole blocks, for which both sides need simd.Padding bytes to spare.
func escapeMarked(out address, text []byte, marks []uint64) (written int) {
	type block = [simd.Padding]byte
	in, read := addressOf(&text[0]), 0
	for word, marked := range marks {
		// Here read is in the block that word describes, so one copy reaches each mark.
		start := word * len(block{})
		*as[block](add(out, uintptr(written))) = *as[block](add(in, uintptr(read)))
		for ; marked != 0; marked &= marked - 1 {
			at := start + bits.TrailingZeros64(marked)
			escape, size := htmlEscapes[*as[byte](add(in, uintptr(at)))], 1
			if escape == 0 {
				if escape, size = separatorEscape(text, at); escape == 0 {
					continue
				}
			}
			written += at - read
			binary.LittleEndian.PutUint64(as[[8]byte](add(out, uintptr(written)))[:], escape)
			written, read = written+escapeSize, at+size
			*as[block](add(out, uintptr(written))) = *as[block](add(in, uintptr(read)))
		}
		if end := min(start+len(block{}), len(text)); end > read {
			written, read = written+end-read, end
		}
	}
	return written
}

// separatorEscape returns the escape and the size of a U+2028 or U+2029 at text[i].
func separatorEscape(text []byte, i int) (escape uint64, size int) {
	const escapeOfLine = '\\' | 'u'<<8 | '2'<<16 | '0'<<24 | '2'<<32 | '8'<<40
	if i+2 < len(text) && text[i+1] == 0x80 && text[i+2]&^1 == 0xa8 {
		return escapeOfLine + uint64(text[i+2]&1)<<40, len("\u2028")
	}
	return 0, 0
}
