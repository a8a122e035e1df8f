//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// Without these features, or with GODEBUG=cpu.avx2=off, each kernel jumps to its twin.
var vectorized = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// wide picks the AVX-512 kernels where there are any. It asks for VBMI2, which
// leaves out the early CPUs that slow their clock for AVX-512.
var wide = vectorized && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2

//go:noescape
func scan(dst, runs, src []byte)

// Unescape writes to dst the text that src, the content of a JSON string, stands
// for. It stops at the first thing that is neither plain, nor one of \" \\ \/ \b \n
// \r \t, nor a \u escape of ASCII, and may stop once it has read to within
// UnescapeMargin of the length of either slice. The rest of dst serves as scratch.
//
//go:noescape
func Unescape(dst, src []byte) (read, written int)

// Shuffles of eight bytes, by a mask of them. The first puts a ninth byte before
// each marked one, and the second keeps only the marked ones, and is read 16 bytes at a time.
//
//nolint:unused // read by the assembly
var expansions, compressions = func() (expand [256][16]byte, compress [256 + 1][8]byte) {
	for mask := range 256 {
		longer, shorter := expand[mask][:0], compress[mask][:0]
		for i := range byte(8) {
			if mask>>i&1 != 0 {
				longer, shorter = append(longer, 8), append(shorter, i)
			}
			longer = append(longer, i)
		}
	}
	return expand, compress
}()
