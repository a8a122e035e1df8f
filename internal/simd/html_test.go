package simd

import (
	"bytes"
	"slices"
	"testing"
)

func TestMarkHTMLEveryByteInEveryLane(t *testing.T) {
	for c := range 256 {
		for at := range 130 {
			text := append(bytes.Repeat([]byte{'a'}, 130), bytes.Repeat([]byte{'<'}, Padding)...)[:130]
			text[at] = byte(c)
			want, wantCount := make([]uint64, 3), 0
			if c == '<' || c == '>' || c == '&' || c == 0xe2 {
				want[at/64], wantCount = 1<<(at%64), 1
			}
			got, twin := make([]uint64, 3), make([]uint64, 2)
			markHTMLPortable(twin, text)
			if count := MarkHTML(got, text); count != wantCount || !slices.Equal(got, want) || !slices.Equal(twin, want[:2]) {
				t.Fatalf("%#x at %d: got %x and %x, want %x", c, at, got, twin, want)
			}
		}
	}
}
