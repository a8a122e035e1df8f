package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/sample"
)

func BenchmarkLogCommands(b *testing.B) {
	bare := func(d string) string { return d + "\n" }
	for name, wrap := range map[string]func(string) string{"bare": bare, "envelope": shapes["envelope"], "string": shapes["string"]} {
		var log strings.Builder
		for _, request := range sample.Requests(1, 1000) {
			log.WriteString(wrap(string(request)))
		}
		input := strings.Repeat(log.String(), 10)
		for _, args := range logCommands {
			b.Run(name+"/"+args[0], func(b *testing.B) {
				b.SetBytes(int64(len(input)))
				for b.Loop() {
					run(b.Context(), args, strings.NewReader(input), io.Discard, io.Discard)
				}
			})
		}
	}
}

// The time should grow as the size does: requests of ten times the size, with ten
// times the responses, take ten times as long, not a hundred.
func BenchmarkManyResponsesToLargeRequests(b *testing.B) {
	for name, n := range map[string]int{"1x": 300, "10x": 3000} {
		large := func(id string) string {
			return requestWith(id, 1, `,"ext":{"a":[`+strings.Repeat(`"0123456789012345678901234567",`, n)+`0]}`)
		}
		input := large("a") + large("b") + strings.Repeat(responseWith("a", 2)+responseWith("b", 2), n)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b.Context(), []string{"validate"}, strings.NewReader(input), io.Discard, io.Discard)
			}
		})
	}
}
