package replay

import (
	"math"
	"time"
)

const (
	// Each bucket reaches 0.5% further than the last, from a microsecond to over a day.
	bucketGrowth = 1.005
	buckets      = 5120
)

// A histogram holds any number of durations in fixed memory.
type histogram struct {
	counts [buckets]int64
	total  int64
	most   time.Duration
}

var logGrowth = math.Log(bucketGrowth)

func (h *histogram) add(d time.Duration) {
	bucket := math.Ceil(math.Log(float64(max(d, time.Microsecond))/float64(time.Microsecond)) / logGrowth)
	h.counts[min(int(bucket), buckets-1)]++
	h.total++
	h.most = max(h.most, d)
}

// quantile never understates, and overstates by at most one bucket.
func (h *histogram) quantile(perMille int64) time.Duration {
	rank := (h.total*perMille + 999) / 1000
	for bucket, n := range h.counts[:buckets-1] {
		if rank -= n; rank <= 0 {
			return min(h.most, time.Duration(math.Ceil(math.Pow(bucketGrowth, float64(bucket))*float64(time.Microsecond))))
		}
	}
	return h.most
}

// Percentiles are in milliseconds.
type Percentiles struct {
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
	P95  float64 `json:"p95"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p999"`
	Max  float64 `json:"max"`
}

func (h *histogram) percentiles() Percentiles {
	at := func(perMille int64) float64 { return float64(h.quantile(perMille).Microseconds()) / 1000 }
	return Percentiles{at(500), at(900), at(950), at(990), at(999), at(1000)}
}
