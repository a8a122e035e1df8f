// Package measure times operations: for throughput in interleaved rounds, and
// for latency under an open-loop load.
package measure

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"
)

// An Op handles the i'th document of a pass. It serves one goroutine.
type Op func(i int)

// A Task is one thing to time.
type Task struct {
	New        func() Op
	Goroutines int // that share the work; 0 means 1
}

// A Result is the cost of one operation. With several goroutines, NsPerOp is
// wall time over the operations of all.
type Result struct {
	NsPerOp     float64 // the median of the rounds, each corrected for the machine's pace in it
	Spread      float64 // of the rounds as measured
	BytesPerOp  float64 // in the round that allocated least, when pools were warm
	AllocsPerOp float64
	Rounds      int
}

// A Plan says how much to measure.
type Plan struct {
	PassLength int // documents in one pass; a round is always whole passes
	Budget     time.Duration
	MinSlice   time.Duration      // the least time for a task's turn, even if that means fewer rounds
	MinRounds  int                // run even if they overrun the budget
	Progress   func(done float64) // called between rounds, with 0 to 1
}

// Interleave runs every task once a round, each round in a new order, so that a
// change in the machine's speed falls on all alike.
func Interleave(tasks []Task, plan Plan) []Result {
	if len(tasks) == 0 {
		return nil
	}
	const wantRounds = 21
	start := time.Now()
	slice := min(max(plan.Budget/time.Duration(wantRounds*len(tasks)), time.Millisecond, plan.MinSlice), 100*time.Millisecond)
	runners := make([]*runner, len(tasks))
	for i, task := range tasks {
		runners[i] = newRunner(task, plan.PassLength, slice)
	}

	order := rand.New(rand.NewPCG(1, 0))
	var roundTime time.Duration
	for round := 0; round < plan.MinRounds || time.Since(start)+roundTime < plan.Budget; round++ {
		roundStart := time.Now()
		for _, i := range order.Perm(len(runners)) {
			runners[i].sample()
		}
		roundTime = time.Since(roundStart)
		plan.Progress(min(1, float64(time.Since(start))/float64(max(plan.Budget, 1))))
	}

	times := make([][]float64, len(runners))
	for i, r := range runners {
		times[i] = r.times
	}
	results := make([]Result, len(runners))
	for i, median := range pacedMedians(times) {
		r := runners[i]
		results[i] = Result{median, Spread(r.times), slices.Min(r.bytes), slices.Min(r.allocs), len(r.times)}
	}
	return results
}

type runner struct {
	ops                  []Op // one for each goroutine
	spacers              []Op
	passLength, passes   int
	times, bytes, allocs []float64 // per operation
}

// newRunner warms a task and finds how many passes fill slice.
func newRunner(task Task, passLength int, slice time.Duration) *runner {
	r := &runner{passLength: passLength, passes: 1}
	for range max(task.Goroutines, 1) {
		r.ops = append(r.ops, task.New())
		if task.Goroutines > 1 {
			// Made in a row, two goroutines' state would share a cache line. Unused
			// copies keep even one word of state 128 bytes from the next.
			for range 128 / 8 {
				r.spacers = append(r.spacers, task.New())
			}
		}
	}
	r.run()
	for {
		elapsed := r.sample()
		if elapsed > slice/2 {
			r.times = nil
			return r
		}
		r.passes *= int(min(slice/elapsed, 100))
	}
}

func (r *runner) sample() time.Duration {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	r.run()
	elapsed := max(time.Since(start), 1) // a coarse clock can say 0
	runtime.ReadMemStats(&after)

	count := float64(r.passes * r.passLength)
	r.times = append(r.times, float64(elapsed)/count)
	r.bytes = append(r.bytes, float64(after.TotalAlloc-before.TotalAlloc)/count)
	r.allocs = append(r.allocs, float64(after.Mallocs-before.Mallocs)/count)
	return elapsed
}

func (r *runner) run() {
	total := r.passes * r.passLength
	if len(r.ops) == 1 {
		r.ops[0].Cycle(0, total, r.passLength)
		return
	}
	var wg sync.WaitGroup
	for g, op := range r.ops {
		wg.Go(func() { op.Cycle(total*g/len(r.ops), total*(g+1)/len(r.ops), r.passLength) })
	}
	wg.Wait()
}

// Cycle runs operations from up to to, of an endless series of passes.
func (op Op) Cycle(from, to, passLength int) {
	i := from % passLength
	for range to - from {
		op(i)
		if i++; i == passLength {
			i = 0
		}
	}
}
