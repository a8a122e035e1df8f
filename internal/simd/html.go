package simd

import (
	"encoding/binary"
	"math/bits"
)

// MarkSpan is the most text that one call of [MarkHTML] takes.
const MarkSpan = 4 << 10

// Marks holds offsets into a text, and some entries of scratch after them.
type Marks [MarkSpan + 8]uint16

// MarkHTML lists the offsets of each '<', '>', '&' and 0xE2, the first byte of U+2028 and
// U+2029, and returns how many there are. The text must not be empty or longer than
// MarkSpan, and needs capacity for Padding more bytes.
func MarkHTML(marks *Marks, text []byte) (count int) {
	_, _ = text[:len(text)+Padding], marks[len(text)+7]
	return markHTML(marks, text)
}

func markHTMLPortable(marks *Marks, text []byte) (count int) {
	const lowBits = 0x7f * eachByte
	differs := func(w uint64) uint64 { return w&lowBits + lowBits | w } // in the high bit of each byte
	for i := 0; i < len(text); i += 8 {
		w := binary.LittleEndian.Uint64(text[i : i+8])
		found := highBits &^ (differs(w|0x02*eachByte^'>'*eachByte) & differs(w^'&'*eachByte) & differs(w^0xe2*eachByte))
		for ; found != 0; found &= found - 1 {
			if at := i + bits.TrailingZeros64(found)>>3; at < len(text) {
				marks[count] = uint16(at)
				count++
			}
		}
	}
	return count
}

// HTMLEscapeSize is the length of each escape that [EscapeMarked] writes.
const HTMLEscapeSize = len(`\u003c`)

// EscapeMarked copies text to dst from the offset read up to its last mark, and escapes the
// marked characters on the way. The marks come from [MarkHTML] on text[start:], and a 0xE2
// that starts neither U+2028 nor U+2029 is passed over. It returns how far it has read and
// how much it has written. Both dst and text need room for Padding more bytes than that.
func EscapeMarked(dst, text []byte, marks []uint16, start, read int) (nowRead, written int) {
	last := start + int(marks[len(marks)-1])
	_, _ = dst[last-read+len(marks)*HTMLEscapeSize+Padding-1], text[last:len(text)+Padding]
	return escapeMarked(dst, text, marks, start, read)
}

// htmlEscapes holds the escapes of '<', '>' and '&', each in the low bytes of a word.
var htmlEscapes = func() (escapes [256]uint64) {
	for c, escape := range map[byte]string{'<': `\u003c`, '>': `\u003e`, '&': `\u0026`} {
		escapes[c] = binary.LittleEndian.Uint64([]byte(escape + "  "))
	}
	return escapes
}()

func escapeMarkedPortable(dst, text []byte, marks []uint16, start, read int) (nowRead, written int) {
	const lineSeparator = '\\' | 'u'<<8 | '2'<<16 | '0'<<24 | '2'<<32 | '8'<<40
	for _, mark := range marks {
		at := start + int(mark)
		escape, size := htmlEscapes[text[at]], 1
		if escape == 0 {
			if at+2 >= len(text) || text[at+1] != 0x80 || text[at+2]&^1 != 0xa8 {
				continue
			}
			escape, size = lineSeparator+uint64(text[at+2]&1)<<40, len("\u2028")
		}
		written += copy(dst[written:], text[read:at])
		binary.LittleEndian.PutUint64(dst[written:], escape)
		written, read = written+HTMLEscapeSize, at+size
	}
	return read, written
}
