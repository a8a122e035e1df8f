package suite

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rtbench/rtbench/bench/internal/contender"
	"github.com/rtbench/rtbench/bench/internal/measure"
	"github.com/rtbench/rtbench/bench/internal/report"
)

// rank times the entrants. It returns each contender's best, from the fastest
// down, and a table with a row for each of those.
func (r *Race) rank(s stint) ([]*Entrant, report.Table) {
	r.references = nil // or every collection would trace them
	var timed []*Entrant
	var tasks []measure.Task
	for _, e := range slices.Concat(r.Entrants, r.setups) {
		if e.New != nil {
			timed, tasks = append(timed, e), append(tasks, measure.Task{New: e.New})
		}
	}
	var table report.Table
	for i, result := range measure.Interleave(tasks, s.plan(r.PassLength)) {
		timed[i].result, table.Rounds = result, result.Rounds
	}
	for _, e := range timed {
		if e.setup != nil {
			e.result.NsPerOp = max(e.result.NsPerOp-e.setup.result.NsPerOp, 1)
		}
	}

	var best []*Entrant
	for _, e := range slices.SortedStableFunc(slices.Values(r.Entrants), byMerit) {
		if !slices.ContainsFunc(best, func(b *Entrant) bool { return b.Contender == e.Contender }) {
			best = append(best, e)
			table.Rows = append(table.Rows, r.row(e))
		} else if table.Row(e.Contender.Name).Status != e.Status {
			table.Notes = append(table.Notes, fmt.Sprintf("%s on %s's types (%s): %s", e.Contender.Name, e.Types, e.Status, e.Problem))
		}
	}
	return best, table
}

// byMerit puts right answers before wrong ones, and then the faster first.
func byMerit(a, b *Entrant) int {
	statuses := []report.Status{report.OK, report.Wrong, report.Failed, report.Skipped}
	return cmp.Or(
		cmp.Compare(slices.Index(statuses, a.Status), slices.Index(statuses, b.Status)),
		cmp.Compare(a.result.NsPerOp, b.result.NsPerOp),
	)
}

func (r *Race) row(e *Entrant) report.Row {
	row := report.Row{Contender: e.Contender.Name, Ours: e.Contender.Ours, Types: e.Types, Scope: e.Scope, Status: e.Status, Problem: e.Problem}
	if r.decodes {
		row.Memory = string(e.Contender.Memory)
	}
	if e.New == nil {
		return row
	}
	const halfACore = float64(500 * time.Millisecond)
	row.Timing = &report.Timing{
		NsPerOp:        e.result.NsPerOp,
		Spread:         e.result.Spread,
		MBPerSecond:    r.MeanBytes / e.result.NsPerOp * 1000,
		BytesPerOp:     e.result.BytesPerOp,
		AllocsPerOp:    e.result.AllocsPerOp,
		FewestAllocs:   e.result.AllocsPerOp,
		PerCore:        halfACore / e.result.NsPerOp,
		NsPerOpByTypes: map[string]float64{},
	}
	for _, sibling := range r.Entrants {
		if sibling.Contender == e.Contender && sibling.Types != "" && sibling.New != nil {
			row.NsPerOpByTypes[sibling.Types] = sibling.result.NsPerOp
			if sibling.Status == report.OK {
				row.FewestAllocs = min(row.FewestAllocs, sibling.result.AllocsPerOp)
			}
		}
	}
	return row
}

// A basis picks the row that others are compared with: the fastest that was
// right and that it admits.
type basis struct {
	name   string
	admits func(report.Row) bool
}

var (
	fastestPeer = basis{"fastest peer", func(r report.Row) bool { return !r.Ours && r.Scope == "" }}
	copyingPeer = basis{"copying peer", func(r report.Row) bool {
		return fastestPeer.admits(r) && r.Memory == string(contender.Copying)
	}}
)

func named(name string) basis {
	return basis{name, func(r report.Row) bool { return r.Contender == name }}
}

// ratio returns how many times as fast as the basis row is, and the basis's
// name. The table's rows must be in order of merit.
func (b basis) ratio(t *report.Table, row *report.Row) (float64, string) {
	i := slices.IndexFunc(t.Rows, func(r report.Row) bool { return r.Status == report.OK && b.admits(r) })
	if i < 0 {
		return 0, ""
	}
	return t.Rows[i].NsPerOp / row.NsPerOp, t.Rows[i].Contender
}

// compare adds a contender's ratio to the table's comparisons, if both sides ran.
func (b basis) compare(t *report.Table, name string) {
	row := t.Row(name)
	if row == nil || row.Status != report.OK {
		return
	}
	if ratio, against := b.ratio(t, row); ratio > 0 {
		t.Comparisons = append(t.Comparisons, report.Comparison{Contender: name, Basis: b.name, Against: against, Ratio: ratio})
	}
}

// throughput ranks the entrants, and gives each row its ratios.
func throughput(r *Race, s stint) report.Table {
	_, table := r.rank(s)
	for i := range table.Rows {
		if row := &table.Rows[i]; row.Timing != nil {
			row.VsStd, _ = named(contender.Std).ratio(&table, row)
			row.VsPeer, _ = fastestPeer.ratio(&table, row)
			row.VsCopyingPeer, _ = copyingPeer.ratio(&table, row)
		}
	}
	return table
}

// oursAgainstPeers compares each of our contenders with the fastest peer, and a
// decoder whose result is the caller's with the fastest peer whose result is too.
func oursAgainstPeers(r *Race, s stint) report.Table {
	table := throughput(r, s)
	for _, c := range s.Contenders {
		switch {
		case !c.Ours:
		case r.decodes && c.Memory == contender.Copying:
			copyingPeer.compare(&table, c.Name)
		default:
			fastestPeer.compare(&table, c.Name)
		}
	}
	return table
}
