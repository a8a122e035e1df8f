package termtext

import (
	"io"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		"plain é 日本 😀 \uFFFD": "plain é 日本 😀 \uFFFD",
		"\x1b[2J\a\x7f":       `\u001b[2J\u0007\u007f`,
		"a\r\n\tb":            `a\u000d\u000a\u0009b`,
		"\u009b\u202e\u2028":  `\u009b\u202e\u2028`,
		"\x9bx":               `\ufffdx`,
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestWriterKeepsLayout(t *testing.T) {
	var got strings.Builder
	const in, want = "a\tb\x1b\r\n", "a\tb\\u001b\\u000d\n"
	if n, err := io.WriteString(NewWriter(&got), in); n != len(in) || err != nil || got.String() != want {
		t.Errorf("wrote %q: %d, %v", got.String(), n, err)
	}
}
