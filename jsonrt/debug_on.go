//go:build rtbdebug

package jsonrt

import (
	"fmt"
	"math"
)

// debug checks every unchecked read, and makes use after release visible: the
// memory is poisoned and never used again.
const debug = true

type bounds struct{ size int }

func boundsOf(n int) bounds { return bounds{n + padding} }

func (b bounds) check(i, n int) {
	if i < 0 || n < 0 || i+n > b.size {
		panic(fmt.Sprintf("jsonrt: read of %d bytes at %d in a buffer of %d", n, i, b.size))
	}
}

// Release tells the Reader that nothing it decoded is in use any more, and
// poisons it: text turns into '#', integers into -0xDEAD and floats into NaN.
func (r *Reader) Release() {
	fill(r.buffer, '#')
	fill(r.arena.Text.Items, '#')
	fill(r.arena.Ints.Items, -0xDEAD)
	fill(r.arena.Floats.Items, math.NaN())
}

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}
