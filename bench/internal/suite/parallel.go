package suite

import (
	"slices"
	"time"

	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/report"
)

// Parallel times decoding on several goroutines at once.
var Parallel = &Suite{
	Name:      "parallel",
	About:     "Measure decoding throughput on 1, 2 and 10 goroutines",
	Corpora:   []string{corpus.Requests},
	time:      40 * time.Second,
	quickTime: 15 * time.Second,
	notes: fixedNotes(typesNote, subsetNote,
		"Each goroutine has its own decoder. Throughput cannot grow beyond GOMAXPROCS cores.",
		"The summary has a loop of plain arithmetic as a control. If that does not scale, the machine is busy."),
	heats: perCorpus(decodeRace),
	judge: scale,
}

var goroutineCounts = []int{1, 2, 10}

// screening is the share of a heat's time that goes to finding each contender's
// better set of types, in the suites that then measure only that one.
const screening = 0.1

// control names a task that touches no memory, and so scales as well as the
// machine lets anything.
const control = "plain arithmetic"

func newControl() measure.Op {
	state := uint64(1)
	return func(int) {
		// Independent chains fill the core, so two threads that share one do not scale.
		a, b, c, d, e, f := state, state+1, state+2, state+3, state+4, state+5
		for i := range uint64(2000) {
			a, b, c, d, e, f = a^i+1, b^i+3, c^i+5, d^i+7, e^i+9, f^i+11
		}
		x := a + b + c + d + e + f
		if x == 0 { // a use of the result, which all but never writes
			state++
		}
	}
}

func scale(r *Race, s stint) report.Table {
	best, table := r.rank(s.part(screening))
	// The entrants that cannot be timed come last.
	best = slices.DeleteFunc(best, func(e *Entrant) bool { return e.New == nil })
	var tasks []measure.Task
	add := func(newOp func() measure.Op) {
		for _, n := range goroutineCounts {
			tasks = append(tasks, measure.Task{New: newOp, Goroutines: n})
		}
	}
	for _, e := range best {
		add(e.New)
	}
	add(newControl)

	// The kernel takes milliseconds to spread threads over the cores, so turns
	// must be far longer than that.
	plan := s.plan(r.PassLength)
	plan.MinSlice = min(60*time.Millisecond, plan.Budget/time.Duration((plan.MinRounds+2)*len(tasks)))
	results := measure.Interleave(tasks, plan)
	table.Rounds = results[0].Rounds

	compare := func(name string, steps []report.Scaling) {
		const basis = "one"
		table.Comparisons = append(table.Comparisons,
			report.Comparison{Contender: name + ", two goroutines", Basis: basis, Against: basis, Ratio: steps[1].Speedup})
	}
	byTask := slices.Collect(slices.Chunk(results, len(goroutineCounts)))
	for i := range best {
		row := &table.Rows[i]
		row.Timing, row.Scaling = nil, scaling(byTask[i])
	}
	for _, c := range s.Contenders {
		if row := table.Row(c.Name); c.Ours && row != nil && row.Status == report.OK {
			compare(c.Name, row.Scaling)
		}
	}
	compare(control, scaling(byTask[len(best)]))
	return table
}

func scaling(results []measure.Result) []report.Scaling {
	var steps []report.Scaling
	for i, result := range results {
		steps = append(steps, report.Scaling{
			Goroutines: goroutineCounts[i],
			PerSecond:  float64(time.Second) / result.NsPerOp,
			Spread:     result.Spread,
			Speedup:    results[0].NsPerOp / result.NsPerOp,
		})
	}
	return steps
}
