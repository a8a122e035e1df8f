// Package simd holds the vector kernel of the lexer and its portable twin.
//
// A byte is plain if it stands for itself inside a JSON string: ASCII from the
// space up, but for the quote and the backslash. [Scan] notes for every byte how
// many plain bytes start there, so finding the end of a string takes one load.
package simd

import "encoding/binary"

// ExactRun is the length up to which [Scan] reports a run exactly. A longer run
// is reported as at least ExactRun and at most its true length.
const ExactRun = 224

// Scan copies src to dst and sets runs[i] to the number of consecutive plain
// bytes at src[i:]. It touches only the first len(src) bytes of each slice, and
// the three must not overlap.
func Scan(dst, runs, src []byte) {
	if n := len(src); vectorized && n >= blockSize {
		_, _ = dst[n-1], runs[n-1]
		scanVector(&dst[0], &runs[0], &src[0], n)
		return
	}
	scanPortable(dst, runs, src)
}

// Plain reports whether c stands for itself inside a JSON string.
func Plain(c byte) bool {
	return c-' ' < 0x80-' ' && c != '"' && c != '\\'
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// Special returns a word whose bytes are 0x80 where those of w are not plain,
// and zero elsewhere.
func Special(w uint64) uint64 {
	// Flipping bit 1 moves the quote to 0x20, just above the control bytes. The
	// sums cannot carry between bytes, because the high bits are off.
	low := w &^ highBits
	return (^((low ^ 0x02*eachByte + 0x5f*eachByte) & (low ^ '\\'*eachByte + 0x7f*eachByte)) | w) & highBits
}

// A wordRuns describes eight bytes: the run at each, counted to the end of the
// word, and a 1 in each byte whose run goes on into the next word.
type wordRuns struct{ runs, open uint64 }

// runsByMask is indexed by one bit for each byte that is not plain.
var runsByMask = func() (table [256]wordRuns) {
	for mask := range table {
		run, open := uint64(0), uint64(1)
		for i := 7; i >= 0; i-- {
			if run++; mask>>i&1 != 0 {
				run, open = 0, 0
			}
			table[mask].runs |= run << (8 * i)
			table[mask].open |= open << (8 * i)
		}
	}
	return table
}()

// scanPortable works backwards, like the kernels: a run is one more than the next.
func scanPortable(dst, runs, src []byte) {
	const gatherHighBits = 0x0002040810204081

	i := copy(dst[:len(src)], src)
	runs = runs[:len(src)]
	var next uint64
	for i%8 != 0 {
		i--
		if next++; !Plain(src[i]) {
			next = 0
		}
		runs[i] = byte(next)
	}
	for ; i >= 8; i -= 8 {
		word := &runsByMask[Special(binary.LittleEndian.Uint64(src[i-8:i]))*gatherHighBits>>56]
		binary.LittleEndian.PutUint64(runs[i-8:i], word.runs+word.open*min(next, ExactRun))
		next = word.runs&0xff + next&-(word.open&1)
	}
}
