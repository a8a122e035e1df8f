package jsontest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf16"

	"pgregory.net/rapid"
)

// Respell returns an equivalent document with other white space, key order and escapes.
func Respell(t *rapid.T, text []byte) []byte {
	v, ok := parse(text)
	if !ok {
		t.Fatalf("not JSON: %s", text)
	}
	s := speller{
		rng:     rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "spelling"), 0)),
		spaces:  rapid.SampledFrom([]float64{0, 0.05, 1}).Draw(t, "spaces"),
		escapes: rapid.SampledFrom([]float64{0, 0.05, 1}).Draw(t, "escapes"),
	}
	s.value(v)
	s.space()
	return s.out
}

type speller struct {
	rng             *rand.Rand
	spaces, escapes float64 // the chance of each, wherever one may stand
	out             []byte
}

func (s *speller) space() {
	kinds := []string{" ", " ", "\t", "\n", "\r\n", "\n    ", "\n" + strings.Repeat(" ", 17), " \t "}
	if s.rng.Float64() < s.spaces {
		s.out = append(s.out, kinds[s.rng.IntN(len(kinds))]...)
	}
}

func (s *speller) token(text string) {
	s.space()
	s.out = append(s.out, text...)
}

func (s *speller) value(v any) {
	switch v := v.(type) {
	case nil:
		s.token("null")
	case string:
		s.string(v)
	case []any:
		s.list("[", "]", len(v), func(i int) { s.value(v[i]) })
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		s.rng.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		s.list("{", "}", len(keys), func(i int) {
			s.string(keys[i])
			s.token(":")
			s.value(v[keys[i]])
		})
	default:
		s.token(fmt.Sprint(v))
	}
}

func (s *speller) list(opener, closer string, n int, item func(i int)) {
	s.token(opener)
	for i := range n {
		if i > 0 {
			s.token(",")
		}
		item(i)
	}
	s.token(closer)
}

func (s *speller) string(text string) {
	s.token(`"`)
	for _, c := range text {
		short := strings.IndexRune("\"\\/\b\f\n\r\t", c)
		switch {
		case c >= ' ' && c != '"' && c != '\\' && s.rng.Float64() >= s.escapes:
			s.out = append(s.out, string(c)...)
		case short >= 0 && s.rng.IntN(4) > 0:
			s.out = append(s.out, '\\', `"\/bfnrt`[short])
		default:
			for _, unit := range utf16.AppendRune(nil, c) {
				s.out = fmt.Appendf(s.out, []string{`\u%04x`, `\u%04X`}[s.rng.IntN(2)], unit)
			}
		}
	}
	s.out = append(s.out, '"')
}
