//go:build purego || !(amd64 || arm64)

package simd

func scan(dst, runs, src []byte) { scanPortable(dst, runs, src) }
