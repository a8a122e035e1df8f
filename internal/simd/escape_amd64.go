//go:build !purego

package simd

// AppendString appends s to *dst as a JSON string. Invalid UTF-8 becomes U+FFFD.
// The spare capacity of *dst serves as scratch.
//
// It takes a pointer so that it is one direct call from the code that it is
// inlined into: a Go function around the kernel costs as much as the kernel.
//
//go:noescape
func AppendString(dst *[]byte, s string)

// AppendStrings appends an array of strings as AppendString does.
//
//go:noescape
func AppendStrings(dst *[]byte, values []string)

// Escape writes src to dst as the content of a JSON string. It stops at the first
// byte that is neither plain nor one of " \ \b \n \r \t, and may stop once dst has
// less than EscapeRoom left. Where escapesUnicode holds, it also goes on through
// valid UTF-8 other than U+2028 and U+2029. The rest of dst serves as scratch.
//
//go:noescape
func Escape(dst []byte, src string) (read, written int)

//go:noescape
//nolint:unused // called by the assembly
func escapeWide(dst []byte, src string) (read, written int)

func escapesUnicode() bool { return wide }

// secondBytes holds the lowest and the highest byte that may follow each first
// byte of UTF-8, from 0xc0 on. For an invalid first byte the range is empty.
//
//nolint:unused // read by the assembly
var secondBytes = func() (limits struct{ lowest, highest [64]byte }) {
	for i := range limits.lowest {
		lowest, highest := byte(0x80), byte(0xbf)
		switch first := 0xc0 + i; {
		case first < 0xc2 || first > 0xf4:
			highest = 0
		case first == 0xe0: // not too long a form
			lowest = 0xa0
		case first == 0xf0:
			lowest = 0x90
		case first == 0xed: // not a surrogate
			highest = 0x9f
		case first == 0xf4: // not beyond U+10FFFF
			highest = 0x8f
		}
		limits.lowest[i], limits.highest[i] = lowest, highest
	}
	return limits
}()
