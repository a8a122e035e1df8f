//go:build purego || !amd64

package simd

func markHTML(marks *Marks, text []byte) int { return markHTMLPortable(marks, text) }
