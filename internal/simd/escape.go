package simd

import (
	"encoding/binary"
	"math/bits"
)

// EscapeRoom is the least room in which Escape can always go on.
const EscapeRoom = 128

// escapeLetters maps the bytes that Escape handles to their letters.
var escapeLetters = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\n': 'n', '\r': 'r', '\t': 't'}

func escapePortable(dst []byte, src string) (read, written int) {
	for len(dst)-written >= EscapeRoom && read < len(src) {
		if len(src)-read >= 8 {
			w := binary.LittleEndian.Uint64([]byte(src[read : read+8]))
			binary.LittleEndian.PutUint64(dst[written:], w)
			odd := special(w)
			if odd == 0 {
				read, written = read+8, written+8
				continue
			}
			n := bits.TrailingZeros64(odd) >> 3
			read, written = read+n, written+n
		} else {
			for ; Plain(src[read]); read, written = read+1, written+1 {
				if dst[written] = src[read]; read+1 == len(src) {
					return read + 1, written + 1
				}
			}
		}
		letter := escapeLetters[src[read]]
		if letter == 0 {
			break
		}
		dst[written], dst[written+1] = '\\', letter
		read, written = read+1, written+2
	}
	return read, written
}
