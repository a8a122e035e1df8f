package simd

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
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

func TestEscapeMarkedAgreesWithEncodingJSON(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"<", ">", "&", "\u2028", "\u2029", "€", "\xe2", "\xe2\x80", "a", strings.Repeat("b", 31), strings.Repeat("c", 64)}
	for range 2000 {
		text := []byte("<")
		for range rng.IntN(12) {
			text = append(text, pieces[rng.IntN(len(pieces))]...)
		}
		var want bytes.Buffer
		json.HTMLEscape(&want, text)
		text = append(text, bytes.Repeat([]byte{0xa8}, Padding)...)[:len(text)]
		var room Marks
		marks := room[:MarkHTML(&room, text)]
		for _, escape := range []func(dst, text []byte, marks []uint16, start, read int) (int, int){EscapeMarked, escapeMarkedPortable} {
			size := int(marks[len(marks)-1]) + len(marks)*HTMLEscapeSize + Padding
			dst := bytes.Repeat([]byte{canary}, size+margin)
			read, written := escape(dst[:size], text, marks, 0, 0)
			if got := string(dst[:written]) + string(text[read:]); got != want.String() || !allAre(canary, dst[size:]) {
				t.Fatalf("%q gave %q", text, got)
			}
		}
	}
}
