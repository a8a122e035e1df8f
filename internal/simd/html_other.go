//go:build purego || !amd64

package simd

func markHTML(marks *Marks, text []byte) int { return markHTMLPortable(marks, text) }

func escapeMarked(dst, text []byte, marks []uint16, start, read int) (nowRead, written int) {
	return escapeMarkedPortable(dst, text, marks, start, read)
}
