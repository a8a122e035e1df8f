package sample

import (
	"fmt"
	"strconv"
	"strings"
)

var (
	words = []string{
		"harbour", "alpine", "kitchen", "league", "orbit", "meadow", "ledger", "cinema", "trail", "pixel",
		"morning", "vinyl", "atlas", "garage", "studio", "market", "campus", "island", "arcade", "forecast",
	}
	foreignWords = []string{"café", "Zürich", "mañana", "Łódź", "天気予報", "новости", "“live”", "⚽", "🎬"}
)

func pick[T any](g *Generator, from ...T) T { return from[g.rand.IntN(len(from))] }

// between returns a number from lo to hi inclusive.
func (g *Generator) between(lo, hi int) int { return lo + g.rand.IntN(hi-lo+1) }

func (g *Generator) chance(percent int) bool { return g.rand.IntN(100) < percent }

func (g *Generator) flag() int { return g.rand.IntN(2) }

// maybe returns v percent times in a hundred, and otherwise nothing.
func (g *Generator) maybe(percent int, v value) value { return when(g.chance(percent), v) }

func when(present bool, v value) value {
	if present {
		return v
	}
	return nil
}

// several returns lo to hi results of next.
func several[T any](g *Generator, lo, hi int, next func() T) array {
	elems := make(array, g.between(lo, hi))
	for i := range elems {
		elems[i] = next()
	}
	return elems
}

// some returns the first of the values, and each of the others more often than not.
func (g *Generator) some(first value, others ...value) array {
	elems := array{first}
	for _, v := range others {
		if g.chance(65) {
			elems = append(elems, v)
		}
	}
	return elems
}

// price returns an amount from lo to hi cents, with two, four or six decimals.
func (g *Generator) price(lo, hi int) float64 {
	scale := pick(g, 1, 1, 100, 10_000)
	return float64(g.between(lo*scale, hi*scale)) / float64(100*scale)
}

func (g *Generator) randomText(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[g.rand.IntN(len(alphabet))]
	}
	return string(text)
}

func (g *Generator) hex(n int) string { return g.randomText("0123456789abcdef", n) }

// token returns lo to hi characters of URL-safe base64.
func (g *Generator) token(lo, hi int) string {
	return g.randomText("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", g.between(lo, hi))
}

func (g *Generator) uuid() string {
	return g.hex(8) + "-" + g.hex(4) + "-4" + g.hex(3) + "-a" + g.hex(3) + "-" + g.hex(12)
}

func (g *Generator) numericID() string { return strconv.Itoa(g.between(1000, 99_999_999)) }

func (g *Generator) word() string { return pick(g, words...) }

// phrase returns lo to hi words, now and then one beyond ASCII.
func (g *Generator) phrase(lo, hi int) string {
	parts := make([]string, g.between(lo, hi))
	for i := range parts {
		parts[i] = g.word()
		if g.chance(4) {
			parts[i] = pick(g, foreignWords...)
		}
	}
	return strings.Join(parts, " ")
}

func (g *Generator) domain() string { return g.word() + g.word() + ".example" }

func (g *Generator) pageURL(domain string) string {
	url := fmt.Sprintf("https://www.%s/%s/%s-%s-%s", domain, g.word(), g.word(), g.word(), g.numericID())
	if g.chance(40) {
		url += "?utm_source=" + g.word() + "&utm_campaign=" + g.token(6, 24)
	}
	return url
}

// category returns a content category under one of the top levels lo to hi.
func (g *Generator) category(lo, hi int) string {
	return fmt.Sprintf("IAB%d-%d", g.between(lo, hi), g.between(1, 3))
}

// timestamp returns Unix milliseconds in early 2026.
func (g *Generator) timestamp() int64 { return 1_767_225_600_000 + g.rand.Int64N(5_000_000_000) }
