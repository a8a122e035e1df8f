package simd

import (
	"bytes"
	"slices"
	"testing"
)

func checkMarks(t *testing.T, text []byte, want []uint16) {
	t.Helper()
	text = append(bytes.Clone(text), bytes.Repeat([]byte{'<'}, Padding)...)[:len(text)]
	var marks Marks
	for name, mark := range map[string]func(*Marks, []byte) int{"MarkHTML": MarkHTML, "twin": markHTMLPortable} {
		if got := marks[:mark(&marks, text)]; !slices.Equal(got, want) {
			t.Fatalf("%s(%q) = %v, want %v", name, text, got, want)
		}
	}
}

func TestMarkHTMLEveryByteInEveryLane(t *testing.T) {
	for c := range 256 {
		for at := range uint16(70) {
			text := bytes.Repeat([]byte{'a'}, 70)
			var want []uint16
			if text[at] = byte(c); c == '<' || c == '>' || c == '&' || c == 0xe2 {
				want = []uint16{at}
			}
			checkMarks(t, text, want)
		}
	}
}

func TestMarkHTMLOfNothingButMarks(t *testing.T) {
	var want []uint16
	for at := range uint16(MarkSpan) {
		if want = append(want, at); at < 130 || at == MarkSpan-1 {
			checkMarks(t, bytes.Repeat([]byte{'&'}, len(want)), want)
		}
	}
}
