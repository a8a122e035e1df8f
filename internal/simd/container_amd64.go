//go:build !purego

package simd

// ContainerEnd returns the offset just past the JSON object or array that opens
// at text[i]. It follows only brackets, quotes and backslashes. It returns 0 if
// it can't tell, and the caller then finds out for itself: for a text under 64
// bytes, one that does not end, or one with a backslash outside its strings.
//
//go:noescape
func ContainerEnd(text []byte, i int) int
