//go:build !purego

package simd

//go:noescape
func markHTML(marks []uint64, text []byte)
