//go:build !purego

package simd

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"
)

// checkQuote calls quote on one byte and some spare capacity. It may give up only
// for lack of room, and must give up unless the strings are plain.
func checkQuote(t *testing.T, want string, plain bool, spare int, quote func(dst []byte) (end int)) {
	t.Helper()
	memory := bytes.Repeat([]byte{canary}, 1+spare+margin)
	end := quote(memory[: 1 : 1+spare])
	if end > 0 && (!plain || string(memory[1:end]) != want) || end == 0 && plain && spare >= len(want)+EscapeRoom {
		t.Fatalf("with %d bytes to spare: got %q, want %q", spare, memory[:end], want)
	}
	if memory[0] != canary || !allAre(canary, memory[1+spare:]) {
		t.Fatalf("%q: wrote outside %d bytes", want, spare)
	}
}

func TestQuoteEveryLengthAndAlignment(t *testing.T) {
	if !vectorized {
		t.Skip("the CPU lacks AVX2")
	}
	withEachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for n := range 140 {
			for align := range 64 {
				text, plain := []byte(strings.Repeat("abcdefg", n)[:n]), true
				if n > 0 && rng.IntN(2) == 0 {
					c := []byte{'"', '\\', byte(rng.IntN(256))}[rng.IntN(3)]
					text[rng.IntN(n)], plain = c, Plain(c)
				}
				s := unsafe.String(unsafe.SliceData(placed(text, align)), n)
				values := []string{s, "", "x", s}[rng.IntN(4):]
				for _, spare := range []int{rng.IntN(2*n + 100), 1000} {
					checkQuote(t, `"`+s+`"`, plain, spare, func(dst []byte) int {
						if Quote(dst, s) {
							return len(dst) + len(s) + len(`""`)
						}
						return 0
					})
					checkQuote(t, `,"`+strings.Join(values, `","`)+`"`, plain, spare, func(dst []byte) int { return QuoteEach(dst, values) })
				}
			}
		}
	})
}
