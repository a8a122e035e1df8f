package suite

import (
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
	time:      25 * time.Second,
	quickTime: 8 * time.Second,
	notes: fixedNotes(typesNote, subsetNote,
		"Each goroutine has its own decoder. Throughput cannot grow beyond GOMAXPROCS cores."),
	heats: perCorpus(decodeRace),
	judge: scale,
}

var goroutineCounts = []int{1, 2, 10}

// screening is the share of a heat's time that goes to finding each contender's
// better set of types, in the suites that then measure only that one.
const screening = 0.1

func scale(r *Race, s stint) report.Table {
	best, table := r.rank(s.part(screening))
	var tasks []measure.Task
	for _, e := range best {
		for _, n := range goroutineCounts {
			if e.New != nil {
				tasks = append(tasks, measure.Task{New: e.New, Goroutines: n})
			}
		}
	}
	results := measure.Interleave(tasks, s.plan(r.PassLength))
	for i, e := range best {
		if e.New == nil {
			continue
		}
		row := &table.Rows[i]
		row.Timing = nil
		for j, n := range goroutineCounts {
			row.Scaling = append(row.Scaling, report.Scaling{
				Goroutines: n,
				PerSecond:  float64(time.Second) / results[j].NsPerOp,
				Spread:     results[j].Spread,
				Speedup:    results[0].NsPerOp / results[j].NsPerOp,
			})
		}
		table.Rounds, results = results[0].Rounds, results[len(goroutineCounts):]
	}
	return table
}
