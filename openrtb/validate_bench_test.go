package openrtb

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/internal/sample"
)

// BenchmarkValidate times Validate beside Decoder.Request, in turns, on the
// requests of each corpus that have no finding and on those that have.
func BenchmarkValidate(b *testing.B) {
	run := func(name string, load func(*testing.B) [][]byte) {
		for _, group := range []string{"clean", "findings"} {
			b.Run(name+"/"+group, func(b *testing.B) { benchmarkValidate(b, load(b), group == "clean") })
		}
	}
	run("banner", func(*testing.B) [][]byte { return [][]byte{sample.Banner()} })
	run("built-in", func(*testing.B) [][]byte { return sample.Requests(1, 500) })
	run("native", func(*testing.B) [][]byte { return withNative(sample.Requests(1, 500)) })
	run("requests-native", func(b *testing.B) [][]byte { return withNative(corpustest.Lines(b, "corpus/requests.jsonl")) })
	for _, name := range []string{"banner-804", "requests", "synthetic-large"} {
		run(name, func(b *testing.B) [][]byte { return corpustest.Lines(b, "corpus/"+name+".jsonl") })
	}
}

// withNative keeps the requests that cost most to validate: their markup is parsed.
func withNative(docs [][]byte) [][]byte {
	return slices.DeleteFunc(docs, func(doc []byte) bool { return !bytes.Contains(doc, []byte(`"native":`)) })
}

func benchmarkValidate(b *testing.B, corpus [][]byte, clean bool) {
	var docs [][]byte
	for _, doc := range corpus {
		if (Validate(requestToValidate(b, string(doc))) == nil) == clean {
			docs = append(docs, doc)
		}
	}
	if len(docs) == 0 {
		b.Skip("no such request in this corpus")
	}

	// As in a server, a request is validated while it is still in the cache.
	// A batch is long enough to hide the cost of reading the clock.
	var (
		decoders             [16]Decoder
		batch                [len(decoders)]*BidRequest
		decoding, validating time.Duration
		requests             int
	)
	for b.Loop() {
		start := time.Now()
		for i := range batch {
			var err error
			if batch[i], err = decoders[i].Request(docs[(requests+i)%len(docs)]); err != nil {
				b.Fatal(err)
			}
		}
		decoded := time.Now()
		for _, req := range batch {
			Validate(req)
		}
		validating += time.Since(decoded)
		decoding += decoded.Sub(start)
		requests += len(batch)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(decoding)/float64(requests), "decode-ns/req")
	b.ReportMetric(float64(validating)/float64(requests), "validate-ns/req")
	b.ReportMetric(float64(validating)/float64(decoding), "validate/decode")
}
