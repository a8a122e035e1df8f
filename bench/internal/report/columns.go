package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

// Grid returns the figures of t, in the columns that its rows have.
func (t *Table) Grid() Grid {
	g := Grid{Header: []string{"contender", "memory", "types"}, Words: 3}
	var headings []string
	for _, row := range t.Rows {
		cells := row.cells()
		line := []string{row.Label(), row.Memory, row.Types}
		for i, c := range cells {
			line = append(line, c.text)
			if i == len(headings) {
				headings = append(headings, c.heading)
			}
		}
		g.Rows = append(g.Rows, line)
	}
	g.Header = append(g.Header, headings...)
	for i, line := range g.Rows { // a row that was not timed has no cells
		g.Rows[i] = append(line, make([]string, len(g.Header)-len(line))...)
	}
	return g.withoutEmpty()
}

type cell struct{ heading, text string }

func (r *Row) cells() []cell {
	switch {
	case r.Conformance != nil:
		return r.conformanceCells()
	case r.Latency != nil:
		return r.Latency.cells()
	case r.Scaling != nil:
		return scalingCells(r.Scaling)
	case r.Timing != nil:
		return []cell{
			{"ns/op", Whole(r.NsPerOp)},
			{"±", percent(r.Spread)},
			{"MB/s", Whole(r.MBPerSecond)},
			{"B/op", Whole(r.BytesPerOp)},
			{"allocs/op", Count(r.AllocsPerOp)},
			{"vs encoding/json", Ratio(r.VsStd)},
			{"vs fastest peer", Ratio(r.VsPeer)},
			{"vs copying peer", Ratio(r.VsCopyingPeer)},
			{"req/s/core", Whole(r.PerCore)},
		}
	}
	return nil
}

func scalingCells(steps []Scaling) []cell {
	var cells []cell
	for _, step := range steps {
		n := strconv.Itoa(step.Goroutines)
		if step.Goroutines == 1 {
			cells = append(cells, cell{"docs/s, 1 goroutine", Whole(step.PerSecond)}, cell{"±", percent(step.Spread)})
		} else {
			cells = append(cells, cell{n + " goroutines", Whole(step.PerSecond)}, cell{"±", percent(step.Spread)}, cell{n + " vs 1", Ratio(step.Speedup)})
		}
	}
	return cells
}

func (l *Latency) cells() []cell {
	atLeast, overloaded := "", ""
	if l.Overloaded {
		atLeast, overloaded = "≥ ", "served "+percent(l.Served)
	}
	micros := func(ns float64) string { return atLeast + Count(ns/1000) }
	spread := ""
	if l.P99Spread > 0 { // one round has none
		spread = percent(l.P99Spread)
	}
	return []cell{
		{"P50 µs", micros(l.P50)},
		{"P99 µs", micros(l.P99)},
		{"±", spread},
		{"P99.9 µs", micros(l.P999)},
		{"GC cycles", strconv.Itoa(l.GCCycles)},
		{"GC CPU", fmt.Sprintf("%.1f%%", 100*l.GCShare)},
		{"overloaded", overloaded},
	}
}

func (r *Row) conformanceCells() []cell {
	c := r.Conformance
	speed := ""
	if r.Timing != nil {
		speed = Whole(r.NsPerOp)
	}
	cells := []cell{
		{"ns/op", speed},
		{"accepts invalid", strconv.Itoa(len(c.Accepts))},
		{"refuses valid", strconv.Itoa(len(c.Refuses))},
		{"misreads", strconv.Itoa(len(c.Misreads))},
		{"refuses off-spec", strconv.Itoa(len(c.RefusesOffSpec))},
	}
	var lost, changed []string
	for _, types := range []string{schema.RtbenchTypes, schema.PrebidTypes} {
		if names, ok := c.Loses[types]; ok {
			lost, changed = append(lost, strconv.Itoa(len(names))), append(changed, Whole(float64(c.Changed[types])))
		} else {
			lost, changed = append(lost, "-"), append(changed, "-")
		}
	}
	return append(cells, cell{"loses", strings.Join(lost, " / ")}, cell{"docs changed", strings.Join(changed, " / ")})
}

// Summary returns the comparisons of all tables, a column for each table: first
// the ratios, then who each basis turned out to be.
func Summary(tables []Table) Grid {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return len(t.Comparisons) == 0 })
	var ratios, bases [][]string
	set := func(rows *[][]string, name string, col int, text string) {
		i := slices.IndexFunc(*rows, func(row []string) bool { return row[0] == name })
		if i < 0 {
			i, *rows = len(*rows), append(*rows, make([]string, 1+len(tables)))
		}
		(*rows)[i][0], (*rows)[i][1+col] = name, text
	}
	header := []string{"how many times as fast"}
	for col, t := range tables {
		header = append(header, t.Title)
		for _, c := range t.Comparisons {
			set(&ratios, c.Contender+" vs "+c.Basis, col, Ratio(c.Ratio))
			if c.Against != c.Basis {
				set(&bases, c.Basis, col, c.Against)
			}
		}
	}
	return Grid{Header: header, Rows: append(ratios, bases...), Words: 1}
}

// ContenderGrid returns what stands behind each contender's name.
func ContenderGrid(contenders []Contender) Grid {
	g := Grid{Header: []string{"contender", "library", "settings"}, Words: 3}
	for _, c := range contenders {
		library := strings.TrimSpace(strings.TrimPrefix(c.Module, "github.com/") + " " + c.Version)
		g.Rows = append(g.Rows, []string{c.Name, cmp.Or(library, "standard library"), c.Settings})
	}
	return g
}

// Whole rounds x and groups its digits.
func Whole(x float64) string {
	digits := strconv.FormatFloat(math.Round(x), 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count formats a mean. Only an exact zero reads "0".
func Count(x float64) string {
	switch {
	case x >= 100 || x == math.Trunc(x):
		return Whole(x)
	case x < 0.05:
		return "<0.1"
	}
	return strconv.FormatFloat(x, 'f', 1, 64)
}

// Ratio formats a ratio, or nothing for 0.
func Ratio(x float64) string {
	switch {
	case x == 0:
		return ""
	case x >= 10:
		return fmt.Sprintf("%.1fx", x)
	}
	return fmt.Sprintf("%.2fx", x)
}

func percent(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) }
