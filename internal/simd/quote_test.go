package simd

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"
)

// checkAppend holds appendTo to encoding/json, in a buffer with spare bytes of room.
func checkAppend(t *testing.T, value any, spare int, appendTo func(*[]byte)) {
	t.Helper()
	want := bytes.NewBufferString("!")
	encoder := json.NewEncoder(want)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	want.Truncate(want.Len() - len("\n"))

	memory := bytes.Repeat([]byte{'!'}, 1+spare+margin)
	dst := memory[: 1 : 1+spare]
	appendTo(&dst)
	if !bytes.Equal(dst, want.Bytes()) || !allAre('!', memory[1+spare:]) {
		t.Fatalf("%q with %d bytes to spare: got %s, want %s", value, spare, dst, want)
	}
	if len(dst) <= 1+spare && &dst[0] != &memory[0] {
		t.Fatalf("%q left a buffer that it fits", value)
	}
}

func TestAppendStringsAtEveryLengthAndAlignment(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for n := range 140 {
			for align := range 64 {
				text := strings.Repeat("abcdefg", n)[:n]
				if n > 0 && rng.IntN(2) == 0 {
					at := rng.IntN(n)
					text = text[:at] + []string{`"`, `\`, "\x00", "\x1f", "\f", "é", "\u2028"}[rng.IntN(7)] + text[at+1:]
				}
				src := placed([]byte(text), align)
				s := unsafe.String(unsafe.SliceData(src), len(src))
				values := []string{s, "", "x", s}[rng.IntN(5):]
				for _, spare := range []int{rng.IntN(2*n + 100), 1000} {
					checkAppend(t, s, spare, func(dst *[]byte) { AppendString(dst, s) })
					checkAppend(t, values, spare, func(dst *[]byte) { AppendStrings(dst, values) })
				}
			}
		}
	})
}
