//go:build !purego

package simd

import "testing"

// withEachKernel runs a test on the AVX2 kernels too, where AVX-512 would hide them.
func withEachKernel(t *testing.T, test func(*testing.T)) {
	if wide {
		t.Run("AVX-512", test)
		wide = false
		defer func() { wide = true }()
	}
	test(t)
}
