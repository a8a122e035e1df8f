//go:build !purego

package simd

import "golang.org/x/sys/cpu"

const blockSize = 32

// vectorized is a variable so that GODEBUG=cpu.avx2=off selects the twin.
var vectorized = cpu.X86.HasAVX2

//go:noescape
func scanVector(dst, runs, src *byte, n int)
