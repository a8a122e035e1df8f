//go:build !purego

package simd

const (
	blockSize  = 16
	vectorized = true // every arm64 CPU that Go supports has NEON
)

//go:noescape
func scanVector(dst, runs, src *byte, n int)
