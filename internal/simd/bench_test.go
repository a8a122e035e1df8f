package simd

import (
	"strings"
	"testing"
)

// Strings as they stand in JSON text.
var benchmarkTexts = []struct{ name, escaped string }{
	{"word", `video\/mp4`},
	{"uuid", `0ee3b911-2641-03c5-88e6-3e06737c2ee5`},
	{"url", strings.Repeat(`https://t.example/win?id=25d19e6f8939d2af&d=c4gDvE9USpPWOTmSypj6`, 4)},
	{"native", strings.Repeat(`{\"id\":2,\"required\":1,\"img\":{\"type\":3,\"wmin\":600}},`, 16)},
	{"html", strings.Repeat(`\u003cimg src=\"https://t.example/view?id=1d9580cb04dc94ed\u0026d=2GFYP_S9_ChUMwah48uN\" alt=\"\"/\u003e\n`, 10)},
}

// BenchmarkKernels sets each kernel beside its twin. scripts/count-arm64.sh counts
// the instructions of one turn.
func BenchmarkKernels(b *testing.B) {
	dst := make([]byte, 1<<12)
	for _, text := range benchmarkTexts {
		src := append([]byte(text.escaped+`"`), make([]byte, Padding)...)
		plain := []byte(strings.NewReplacer(`\"`, `"`, `\/`, "/", `\n`, "\n", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(text.escaped))
		run := func(name string, f func(dst, src []byte) (int, int), src []byte, want int) {
			b.Run(name+"/"+text.name, func(b *testing.B) {
				b.SetBytes(int64(want))
				for b.Loop() {
					if read, _ := f(dst, src); read != want {
						b.Fatalf("read %d bytes of %d", read, want)
					}
				}
			})
		}
		run("Escape/kernel", escaping.kernel, plain, len(plain))
		run("Escape/twin", escaping.twin, plain, len(plain))
		run("Unescape/kernel", unescaping.kernel, src, len(text.escaped))
		run("Unescape/twin", unescaping.twin, src, len(text.escaped))
	}
}
