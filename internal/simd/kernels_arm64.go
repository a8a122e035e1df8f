//go:build !purego

package simd

func scan(dst, runs, src []byte) {
	const blockSize = 16
	if len(src) < blockSize {
		scanPortable(dst, runs, src)
		return
	}
	*(*[Padding]byte)(dst[len(src):]) = [Padding]byte{}
	*(*[Padding]byte)(runs[len(src):]) = [Padding]byte{}
	scanVector(&dst[0], &runs[0], &src[0], len(src))
}

//go:noescape
func scanVector(dst, runs, src *byte, n int)
