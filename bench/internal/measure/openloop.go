package measure

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Load is a steady stream of arrivals, served by Workers goroutines.
type Load struct {
	Rate     int // arrivals a second
	Workers  int
	Duration time.Duration
}

// A Latency is the outcome of one Load. Percentiles are in nanoseconds.
type Latency struct {
	P50, P99, P999 float64
	Served         float64 // the fraction of arrivals that were served in time
	GCCycles       int
	GCShare        float64 // of the CPU time of all GOMAXPROCS cores
}

// OpenLoop measures each operation from the moment it was due, not from when a
// worker got to it, so a stall counts against every arrival that it holds up.
// An arrival that is still waiting at the end counts with its wait so far.
func OpenLoop(newOp func() Op, passLength int, load Load) Latency {
	interval := float64(time.Second) / float64(load.Rate)
	waits := make([]float64, max(1, int(float64(load.Duration)/interval)))
	for i := range waits {
		waits[i] = float64(load.Duration) - float64(i)*interval
	}
	ops := make([]Op, load.Workers)
	for i := range ops {
		ops[i] = newOp()
	}
	runtime.GC()
	for _, op := range ops {
		op.Cycle(0, passLength, passLength)
	}

	var next, served atomic.Int64
	var wg sync.WaitGroup
	cyclesBefore, cpuBefore := gcTotals()
	start := time.Now()
	for _, op := range ops {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < len(waits); i = int(next.Add(1) - 1) {
				due := time.Duration(float64(i) * interval)
				// Spin: a sleep overshoots by more than the gap between arrivals.
				now := time.Since(start)
				for now < due {
					now = time.Since(start)
				}
				if now > load.Duration {
					return
				}
				op(i % passLength)
				waits[i] = float64(time.Since(start) - due)
				served.Add(1)
			}
		})
	}
	wg.Wait()
	elapsed := time.Since(start)
	cycles, cpu := gcTotals()

	slices.Sort(waits)
	return Latency{
		P50:      quantile(waits, 0.5),
		P99:      quantile(waits, 0.99),
		P999:     quantile(waits, 0.999),
		Served:   float64(served.Load()) / float64(len(waits)),
		GCCycles: cycles - cyclesBefore,
		GCShare:  (cpu - cpuBefore) / (elapsed.Seconds() * float64(runtime.GOMAXPROCS(0))),
	}
}

func gcTotals() (cycles int, cpuSeconds float64) {
	samples := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/cpu/classes/gc/total:cpu-seconds"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64()), samples[1].Value.Float64()
}
