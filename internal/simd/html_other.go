//go:build purego || !amd64

package simd

func markHTML(marks []uint64, text []byte) { markHTMLPortable(marks, text) }
