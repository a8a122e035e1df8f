//go:build purego || !amd64

package simd

// ContainerEnd has no kernel here, so it always leaves the work to its caller.
func ContainerEnd([]byte, int) int { return 0 }
