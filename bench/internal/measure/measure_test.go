package measure

import (
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestMedianAndSpread(t *testing.T) {
	values := []float64{1000, 90, 100, 110, 1}
	if Median(values) != 100 || Spread(values) != 0.1 {
		t.Errorf("got %v ± %v, want 100 ± 0.1", Median(values), Spread(values))
	}
}

func TestPacedMediansKeepRatios(t *testing.T) {
	// The machine halves its speed in the middle of the third round.
	medians := pacedMedians([][]float64{
		{10, 10, 10, 20, 20},
		{30, 30, 60, 60, 60},
		{50, 50, 100, 100, 100},
	})
	if a, b := medians[1]/medians[0], medians[2]/medians[0]; math.Abs(a-3) > 1e-9 || math.Abs(b-5) > 1e-9 {
		t.Errorf("the ratios are %v and %v, want 3 and 5", a, b)
	}
}

var sink []byte

func TestInterleaveCountsAllocations(t *testing.T) {
	results := Interleave([]Task{
		{New: func() Op { return func(int) { sink = make([]byte, 1024) } }},
		{New: func() Op { return func(int) {} }},
	}, Plan{PassLength: 7, MinRounds: 4, Progress: func(float64) {}})
	if r := results[0]; r.AllocsPerOp != 1 || r.BytesPerOp != 1024 || r.Rounds != 4 {
		t.Errorf("the allocating task gave %+v", r)
	}
	if r := results[1]; r.AllocsPerOp != 0 {
		t.Errorf("the idle task gave %+v", r)
	}
}

func TestGoroutinesShareWholePasses(t *testing.T) {
	var visits [7]atomic.Int64
	Interleave([]Task{{Goroutines: 10, New: func() Op { return func(i int) { visits[i].Add(1) } }}},
		Plan{PassLength: len(visits), MinRounds: 2, Progress: func(float64) {}})
	var counts []int64
	for i := range visits {
		counts = append(counts, visits[i].Load())
	}
	if slices.Min(counts) == 0 || slices.Min(counts) != slices.Max(counts) {
		t.Errorf("the documents were visited %v times", counts)
	}
}

func TestOpenLoopCountsTheQueue(t *testing.T) {
	// Each operation lasts as long as ten arrivals, so most arrivals only wait.
	got := OpenLoop(func() Op { return func(int) { time.Sleep(time.Millisecond) } }, 1,
		Load{Rate: 10_000, Workers: 1, Duration: 50 * time.Millisecond})
	if got.Served > 0.11 || got.P50 < float64(15*time.Millisecond) || got.P99 < got.P50 || got.P999 < got.P99 {
		t.Errorf("got %+v", got)
	}
}
