package simd

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

const canary, margin = 0xA5, 64

func allAre(c byte, b []byte) bool { return bytes.Count(b, []byte{c}) == len(b) }

// pages is large enough to start on a page boundary, as the allocator places it.
var pages = make([]byte, 1<<16)

// placed copies text among plain bytes, to end just before a page boundary or just after one.
func placed(text []byte, align int) []byte {
	end := len(pages)/2 + align - 40
	copy(pages[end:], bytes.Repeat([]byte{'p'}, margin))
	return append(pages[end-len(text):][:0:len(text)], text...)
}

// checkScan holds Scan and its twin to the definition, and to each other, with
// the three slices moved by align bytes.
func checkScan(t *testing.T, text []byte, align int) {
	t.Helper()
	want := make([]int, len(text)+1)
	for i := len(text) - 1; i >= 0; i-- {
		if c := text[i]; c >= ' ' && c < 0x80 && c != '"' && c != '\\' {
			want[i] = want[i+1] + 1
		}
	}
	src := placed(text, align)
	for name, scan := range map[string]func(dst, runs, src []byte){"Scan": Scan, "twin": scanPortable} {
		dst := bytes.Repeat([]byte{canary}, align+len(src)+Padding+margin)
		runs := bytes.Clone(dst)
		scan(dst[align:], runs[align:], src)
		if !bytes.Equal(dst[align:][:len(src)], text) {
			t.Fatalf("%s, alignment %d: copied %q as %q", name, align, text, dst)
		}
		for i, run := range runs[align:][:len(src)] {
			if got := int(run); got > want[i] || got < min(want[i], ExactRun) {
				t.Fatalf("%s, alignment %d: run at %d of %q is %d, want %d", name, align, i, text, got, want[i])
			}
		}
		for _, out := range [][]byte{dst, runs} {
			after := out[align+len(src):]
			if !allAre(canary, out[:align]) || !allAre(0, after[:Padding]) || !allAre(canary, after[Padding:]) {
				t.Fatalf("%s, alignment %d: wrong bytes around the %d of the input", name, align, len(src))
			}
		}
	}
}

func TestScanEveryLengthAndAlignment(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for n := range 330 {
			for align := range 64 {
				text := bytes.Repeat([]byte{'a'}, n)
				for range rng.IntN(n>>(align%8) + 1) {
					text[rng.IntN(n)] = byte(rng.Uint32())
				}
				checkScan(t, text, align)
			}
		}
	})
}

func TestScanEveryByteInEveryLane(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		for c := range 256 {
			for at := range 70 {
				text := bytes.Repeat([]byte{'a'}, 70)
				text[at] = byte(c)
				checkScan(t, text, 0)
			}
		}
	})
}

func TestScanLongRuns(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		for at := range 700 {
			text := bytes.Repeat([]byte{'a'}, 700)
			text[at] = '"'
			checkScan(t, text, at%32)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	src := bytes.Repeat([]byte(`{"domain":"example.com","w":300},`), 32)
	dst, runs := make([]byte, len(src)+Padding), make([]byte, len(src)+Padding)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		Scan(dst, runs, src)
	}
}
