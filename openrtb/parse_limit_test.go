package openrtb_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
)

func TestDepthLimit(t *testing.T) {
	arrays := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	objects := func(n int) string { return strings.Repeat(`{"a":`, n) + "1" + strings.Repeat("}", n) }
	for name, nested := range map[string]func(depth int) string{
		"ext arrays":    func(n int) string { return `{"ext":` + arrays(n-1) + `}` },
		"ext objects":   func(n int) string { return `{"imp":[{"ext":` + objects(n-3) + `}]}` },
		"unknown":       func(n int) string { return `{"site":{"x":` + arrays(n-2) + `}}` },
		"shadowed key":  func(n int) string { return `{"id":"a","ID":` + objects(n-1) + `}` },
		"native object": func(n int) string { return `{"imp":[{"native":{"request":` + objects(n-4) + `}}]}` },
	} {
		for _, limit := range []int{0, 6, 64, 65, 10000} {
			d := openrtb.Decoder{Options: openrtb.Options{MaxDepth: limit, MaxBytes: 32 << 20}}
			if limit == 0 {
				limit = openrtb.DefaultMaxDepth
			}
			for _, depth := range []int{limit - 1, limit, limit + 1} {
				if _, err := d.Request([]byte(nested(depth))); (depth > limit) != errors.Is(err, openrtb.ErrTooDeep) || depth <= limit && err != nil {
					t.Errorf("%s, depth %d of %d: %.200v", name, depth, limit, err)
				}
			}
		}
		d := openrtb.Decoder{Options: openrtb.Options{MaxDepth: 1 << 30, MaxBytes: 32 << 20}}
		if _, err := d.Request([]byte(nested(2e6))); !errors.Is(err, openrtb.ErrTooDeep) || len(err.Error()) > 2000 {
			t.Errorf("%s, two million levels: %.200v", name, err)
		}
	}
}

func TestDepthLimitCountsTypedValues(t *testing.T) {
	for doc, depth := range map[string]int{
		`{"site":{}}`: 2, `{"cur":[]}`: 2, `{"cur":["a"]}`: 2, `{"imp":[{}]}`: 3, `{"regs":{"gpp_sid":[1]}}`: 3,
		`{"imp":[{"banner":{"format":[{"w":1}]}}]}`: 6,
	} {
		d := openrtb.Decoder{Options: openrtb.Options{MaxDepth: depth}}
		if _, err := d.Request([]byte(doc)); err != nil {
			t.Errorf("%s: %v", doc, err)
		}
		d.Options.MaxDepth--
		if _, err := d.Request([]byte(doc)); !errors.Is(err, openrtb.ErrTooDeep) {
			t.Errorf("%s passes a limit of %d: %v", doc, depth-1, err)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	d := openrtb.Decoder{Options: openrtb.Options{MaxBytes: 10}}
	if _, err := d.Request([]byte(`{"id":"a"}`)); err != nil {
		t.Error(err)
	}
	_, err := d.Request([]byte(`{"id":"ab"}`))
	wantError(t, err, openrtb.ErrTooLarge, "")
}

// filled repeats item between before and after, up to the default size limit.
func filled(before, item, after string) []byte {
	return []byte(before + strings.Repeat(item, (openrtb.DefaultMaxBytes-len(before+after))/len(item)) + after)
}

func TestHugeInputsAllocateLittle(t *testing.T) {
	for name, c := range map[string]struct {
		data     []byte
		sentinel error
	}{
		"too long":       {[]byte(strings.Repeat(" ", 20<<20)), openrtb.ErrTooLarge},
		"too deep":       {filled(`{"ext":`, `[`, ``), openrtb.ErrTooDeep},
		"impressions":    {filled(`{"imp":[`, `{},`, `{}]}`), openrtb.ErrMemory},
		"many kinds":     {filled(`{"imp":[`, `{"video":{},"audio":{},"banner":{"format":[{},{}]},"metric":[{}]},`, `{}]}`), openrtb.ErrMemory},
		"strings":        {filled(`{"site":{},"bcat":[`, `1,`, `""]}`), openrtb.ErrMemory},
		"one key often":  {filled(`{`, `"device":{},`, `"at":1}`), openrtb.ErrMemory},
		"invalid bytes":  {filled(`{"id":"`, "\xff", `"}`), nil},
		"invalid key":    {filled(`{"`, "\xff", `":`+strings.Repeat("[", 200)), openrtb.ErrTooDeep},
		"kept twice":     {filled(`{"`, "\xff", `":1}`), nil},
		"joined":         {filled(`{"user":{"keywords":["`, "\xff", `"]}}`), openrtb.ErrMemory},
		"all at once":    {filled(`{"imp":[`+strings.Repeat(`{},`, 30000)+`{"`, "\xff", `":1}]}`), openrtb.ErrMemory},
		"escapes":        {filled(`{"id":"`, `\n`, `"}`), nil},
		"unknown keys":   {filled(`{`, `"x":1,`, `"at":1}`), nil},
		"fault far down": {filled(`{"ext":[`, `[],`, `}`), openrtb.ErrSyntax},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := new(openrtb.Decoder).Request(c.data)
		runtime.ReadMemStats(&after)
		if mib := (after.TotalAlloc - before.TotalAlloc) >> 20; !errors.Is(err, c.sentinel) || mib >= 64 {
			t.Errorf("%s: allocated %d MiB and got %v; want under 64 and %v", name, mib, err, c.sentinel)
		}
	}
}

func TestMemoryLimitDoesNotDependOnEarlierDocuments(t *testing.T) {
	imps := func(n int) []byte { return []byte(`{"imp":[` + strings.Repeat(`{"id":"\n"},`, n) + `{}]}`) }
	var warm openrtb.Decoder
	for n := range 100 {
		warm.Options.MaxMemory = 0
		if _, err := warm.Request(imps(200)); err != nil {
			t.Fatal(err)
		}
		warm.Options.MaxMemory = 10000
		_, got := warm.Request(imps(n))
		_, want := (&openrtb.Decoder{Options: warm.Options}).Request(imps(n))
		if (got == nil) != (want == nil) || n == 0 && got != nil || n == 99 && !errors.Is(got, openrtb.ErrMemory) {
			t.Fatalf("%d impressions: a warm decoder gives %v, a new one %v", n, got, want)
		}
	}
}

func TestDecoderGivesMemoryBack(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for name, huge := range map[string][]byte{
		"accepted": filled(`{"id":"`, `\n`, `"}`),
		"refused":  filled(`{"imp":[`, `{},`, `{}]}`),
		"short":    []byte(`{"imp":[` + strings.Repeat(`{},`, 4000) + `{}]}`),
	} {
		var d openrtb.Decoder
		before := live()
		_, _ = d.Request(huge)
		for range 2 {
			if _, err := d.Request(sample.Banner()); err != nil {
				t.Fatal(err)
			}
		}
		if kept := live() - before; kept > 1<<20 {
			t.Errorf("%s: the decoder still holds %d bytes", name, kept)
		}
		runtime.KeepAlive(&d)
		runtime.KeepAlive(huge)
	}
}

// BenchmarkScaling shows that time and memory are linear: ns/item and B/item stay level.
func BenchmarkScaling(b *testing.B) {
	for _, c := range []struct{ name, before, item, after string }{
		{"impressions", `{"imp":[`, `{"id":"1","banner":{"w":300,"h":250}},`, `{}]}`},
		{"unknown-keys", `{`, `"vendor":[1],`, `"at":1}`},
		{"duplicate-keys", `{`, `"tmax":120,`, `"at":1}`},
		{"escapes", `{"id":"`, `a\n\u00e9`, `"}`},
	} {
		for _, items := range []int{100, 1000, 10000} {
			data := []byte(c.before + strings.Repeat(c.item, items) + c.after)
			b.Run(fmt.Sprintf("%s/%d", c.name, items), func(b *testing.B) {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				for b.Loop() {
					if _, err := openrtb.Parse(data); err != nil {
						b.Fatal(err)
					}
				}
				runtime.ReadMemStats(&after)
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/item")
				b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*items), "B/item")
			})
		}
	}
}
