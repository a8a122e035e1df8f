package protort

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"
)

// fieldNumbers lie at the edges of the tags of one and two bytes.
var fieldNumbers = []int{1, 15, 16, 2047}

func TestCloseWritesEverySizeOfLength(t *testing.T) {
	text := bytes.Repeat([]byte("abcdefg"), 1<<19)
	for _, n := range []int{0, 1, 1<<7 - 1, 1 << 7, 1<<14 - 1, 1 << 14, 1<<21 - 1, 1 << 21} {
		dst := Open([]byte("before"), 1)
		got := Close(append(dst, text[:n]...), len(dst))
		if !bytes.Equal(got, appendBytes([]byte("before"), 1, text[:n])) {
			t.Errorf("a value of %d bytes is written wrongly", n)
		}
	}
}

func TestAppendIntAndFlagWriteVarints(t *testing.T) {
	for _, number := range fieldNumbers {
		for _, n := range []int{math.MinInt32, -1, 0, 1, 1<<7 - 1, 1 << 7, 1<<14 - 1, 1 << 14, math.MaxInt32} {
			want := binary.AppendUvarint(appendTag(nil, number, wireVarint), uint64(n))
			if got := AppendInt(nil, number, n); !bytes.Equal(got, want) {
				t.Errorf("AppendInt(%d, %d) = %x, want %x", number, n, got, want)
			}
			if got := AppendFlag(nil, number, n); IsFlag(n) && !bytes.Equal(got, want) {
				t.Errorf("AppendFlag(%d, %d) = %x, want %x", number, n, got, want)
			}
		}
	}
}

func TestAppendStringChecksEveryByte(t *testing.T) {
	text := strings.Repeat("abcdefghijklm", 11)
	for _, number := range fieldNumbers {
		for n := range len(text) {
			check := func(s string) {
				t.Helper()
				want := appendBytes(nil, number, []byte(strings.ToValidUTF8(s, "\uFFFD")))
				for room := n; room <= n+4; room++ {
					buffer := make([]byte, room+1)
					if got := AppendString(buffer[:0:room], number, s); !bytes.Equal(got, want) || buffer[room] != 0 {
						t.Fatalf("AppendString(%d, %q) with room for %d = %q, and leaves %q", number, s, room, got, buffer)
					}
				}
			}
			check(text[:n])
			for bad := range n {
				check(text[:bad] + "\xff" + text[bad+1:n])
			}
		}
	}
}
