package mem

import "unsafe"

// AsString returns a string that shares the bytes of b. It changes when they do.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes returns the bytes of s, which must not be written to.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Address returns p as a number, which unlike a kept pointer does not move *p to
// the heap. It identifies *p only if that is on the heap anyway: stacks move.
func Address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
