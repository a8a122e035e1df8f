//go:build purego || !(amd64 || arm64)

package simd

const (
	blockSize  = 1
	vectorized = false
)

func scanVector(_, _, _ *byte, _ int) { panic("simd: no kernel in this build") }
