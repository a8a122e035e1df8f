package simd

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// containerEndByBytes returns 0 for a container that does not end.
func containerEndByBytes(text []byte, i int) int {
	for depth, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func TestContainerEnd(t *testing.T) {
	hasKernel := ContainerEnd([]byte("{}"+strings.Repeat(" ", 64)), 0) == 2
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(parts ...string) string { return parts[random.IntN(len(parts))] }
	for round := range 20000 {
		start := random.IntN(70)
		text := []byte(strings.Repeat(`\"}`, start)[:start] + "[")
		for range random.IntN(60) {
			if text = append(text, pick("{", "[", "}", "]", "1,", `"`, `"`)...); text[len(text)-1] == '"' {
				for range random.IntN(12) {
					text = append(text, pick(`\\`, `\\\\\\`, `\"`, `\n`, "}", "[", "é;=", "\xfb\xdd")...)
				}
				text = append(text, '"')
			}
		}
		damaged := round%4 == 0 && len(text) > start+1
		if damaged {
			text[start+1+random.IntN(len(text)-start-1)] = pick(`\`, `"`)[0]
		}
		got, want := ContainerEnd(text, start), containerEndByBytes(text, start)
		if mayPass := !hasKernel || damaged || len(text) < 64; got != want && (got != 0 || !mayPass) {
			t.Fatalf("from %d in %q: got %d, want %d", start, text, got, want)
		}
	}
}
