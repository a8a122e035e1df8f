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
