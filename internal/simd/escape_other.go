//go:build purego || !amd64

package simd

// Escape has the contract that escape_amd64.go states.
func Escape(dst []byte, src string) (read, written int) { return escapePortable(dst, src) }

// Unescape has the contract that kernels_amd64.go states.
func Unescape(dst, src []byte) (read, written int) { return unescapePortable(dst, src) }
