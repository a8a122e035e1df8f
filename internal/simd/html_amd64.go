//go:build !purego

package simd

//go:noescape
func markHTML(marks *Marks, text []byte) (count int)

//go:noescape
func escapeMarked(dst, text []byte, marks []uint16, start, read int) (nowRead, written int)
