package rtbjson_test

import (
	"testing"

	"github.com/rtbench/rtbench/internal/sample"
	"github.com/rtbench/rtbench/openrtb"
	"github.com/rtbench/rtbench/rtbjson"
)

// BenchmarkFirstUse makes the plans for a bid request and all the types in it. The lab
// times the calls after the first.
func BenchmarkFirstUse(b *testing.B) {
	doc, req := sample.Banner(), new(openrtb.BidRequest)
	b.Run("Unmarshal", func(b *testing.B) {
		for b.Loop() {
			if err := rtbjson.New(rtbjson.Config{}).Unmarshal(doc, req); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Marshal", func(b *testing.B) {
		for b.Loop() {
			if _, err := rtbjson.New(rtbjson.Config{}).Marshal(req); err != nil {
				b.Fatal(err)
			}
		}
	})
}
