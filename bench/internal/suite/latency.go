package suite

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rtbench/rtbench/bench/internal/corpus"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/report"
)

// Latency measures how long requests wait and take when they arrive at a fixed rate.
var Latency = &Suite{
	Name:      "latency",
	About:     "Measure latency percentiles and GC cost at a fixed arrival rate",
	Corpora:   []string{corpus.Banner},
	time:      90 * time.Second,
	quickTime: 18 * time.Second,
	notes: func(cfg *Config) []string {
		return []string{
			fmt.Sprintf("%s documents arrive a second, whether or not the decoder keeps up; goroutines serving them: %d. Latency runs from arrival to decoded.",
				report.Whole(float64(cfg.Rate)), cfg.Workers),
			"An overloaded contender fell ever further behind, so its percentiles are lower bounds.",
			"GC cycles are those of all rounds. GC CPU is the collector's share of all cores. Each round starts just after a collection, which favours contenders that allocate.",
			typesNote, subsetNote,
		}
	},
	heats: perCorpus(decodeRace),
	judge: serve,
	heap:  measure.LinkedHeap,
}

func serve(r *Race, s stint) report.Table {
	best, table := r.rank(s.part(screening / 2))
	// The entrants that cannot be timed come last.
	best = slices.DeleteFunc(best, func(e *Entrant) bool { return e.New == nil })
	if len(best) == 0 {
		return table
	}

	// A round must be long enough for garbage to bring on a collection, so time
	// goes to the length of rounds before their number.
	const goodLength, maxLength = time.Second, 5 * time.Second
	each := time.Until(s.deadline) * 9 / 10 / time.Duration(len(best))
	table.Rounds = min(max(int(each/goodLength), 1), max(3, int(each/maxLength)))
	load := measure.Load{Rate: s.Rate, Workers: s.Workers, Duration: max(each/time.Duration(table.Rounds), 10*time.Millisecond)}
	table.Notes = append(table.Notes, fmt.Sprintf("A round lasts %v for each contender.", load.Duration.Round(10*time.Millisecond)))

	rounds := make([][]measure.Latency, len(best))
	order := rand.New(rand.NewPCG(1, 0))
	for round := range table.Rounds {
		for step, i := range order.Perm(len(best)) {
			rounds[i] = append(rounds[i], measure.OpenLoop(best[i].New, r.PassLength, load))
			s.progress(float64(round*len(best)+step+1) / float64(table.Rounds*len(best)))
		}
	}
	for i := range best {
		table.Rows[i].Timing, table.Rows[i].Latency = nil, summarize(rounds[i])
	}
	slices.SortStableFunc(table.Rows[:len(best)], func(a, b report.Row) int { return cmp.Compare(a.Latency.P99, b.Latency.P99) })
	return table
}

func summarize(rounds []measure.Latency) *report.Latency {
	var l report.Latency
	var p50, p99, p999, served []float64
	for _, round := range rounds {
		p50, p99, p999 = append(p50, round.P50), append(p99, round.P99), append(p999, round.P999)
		served = append(served, round.Served)
		l.GCCycles += round.GCCycles
		l.GCShare += round.GCShare / float64(len(rounds))
	}
	l.P50, l.P99, l.P999 = measure.Median(p50), measure.Median(p99), measure.Median(p999)
	l.P99Spread, l.Served = measure.Spread(p99), measure.Median(served)
	l.Overloaded = l.Served < 0.95
	return &l
}
