//go:build !purego

package simd

import "math/bits"

// bitCounts stands in for the instruction that general registers lack.
//
//nolint:unused // read by the assembly
var bitCounts = func() (table [256]byte) {
	for mask := range table {
		table[mask] = byte(bits.OnesCount(uint(mask)))
	}
	return table
}()
