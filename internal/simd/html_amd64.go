//go:build !purego

package simd

//go:noescape
func markHTML(marks *Marks, text []byte) (count int)
