package simd

import (
	"encoding/binary"
	"math/bits"
)

// MarkHTML sets bit i%64 of marks[i/64] where text[i] is '<', '>', '&' or 0xE2, the first
// byte of U+2028 and U+2029, and returns how many bits it set. It needs a word of marks for
// each 64 bytes that text starts, and capacity for Padding bytes after text.
func MarkHTML(marks []uint64, text []byte) int {
	words := (len(text) + 63) / 64
	if words == 0 {
		return 0
	}
	markHTML(marks[:words], text[:64*words])
	marks[words-1] &= ^uint64(0) >> (64*words - len(text))
	count := 0
	for _, word := range marks[:words] {
		count += bits.OnesCount64(word)
	}
	return count
}

func markHTMLPortable(marks []uint64, text []byte) {
	const gatherHighBits, lowBits = 0x0002040810204081, 0x7f * eachByte
	differs := func(w uint64) uint64 { return w&lowBits + lowBits | w } // in the high bit of each byte
	for i := range marks {
		block, word := (*[64]byte)(text[64*i:]), uint64(0)
		for at := 0; at < 64; at += 8 {
			w := binary.LittleEndian.Uint64(block[at:])
			found := highBits &^ (differs(w|0x02*eachByte^'>'*eachByte) & differs(w^'&'*eachByte) & differs(w^0xe2*eachByte))
			word |= found * gatherHighBits >> 56 << at
		}
		marks[i] = word
	}
}
