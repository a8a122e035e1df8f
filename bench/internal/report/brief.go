package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// A brief report fits a terminal of this size.
const (
	briefColumns = 100
	briefLines   = 40
)

// WriteBrief writes one screen of r: the verdict, and each library at its best.
// The command is the one that writes all of r.
func (r *Report) WriteBrief(w io.Writer, command string) error {
	lines := r.verdict()
	grid, shown := r.bestOfEach()
	if len(grid.Rows) > 0 {
		lines = append(lines, "", "Nanoseconds for one operation, with each library at its best settings:", "")
		lines = append(lines, grid.lines()...)
	}

	end := []string{""}
	if shown < len(r.Tables) {
		end = append(end, fmt.Sprintf("The table has room for %d of the %d inputs; the verdict covers all.", shown, len(r.Tables)))
	}
	if len(r.LeftOut) > 0 {
		end = append(end, fmt.Sprintf("Not all of the input was timed: %s", r.LeftOut[0]))
	}
	if n := r.faults(); n > 0 {
		end = append(end, fmt.Sprintf("Results that were wrong or failed, and count for nothing here: %d.", n))
	}
	end = append(end, wrap(Printable(r.Environment.String()+"."))...)
	end = append(end, "Every setting, allocations and notes: "+command)

	var out strings.Builder
	for _, line := range append(lines[:min(len(lines), briefLines-len(end))], end...) {
		out.WriteString(clip(Printable(line), briefColumns) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// verdict says in a line for each comparison how it came out on all the inputs.
func (r *Report) verdict() []string {
	var spans []Span
	for _, t := range r.Tables {
		for _, c := range t.Comparisons {
			if !slices.ContainsFunc(spans, func(s Span) bool { return s.Contender == c.Contender && s.Basis == c.Basis }) {
				spans = append(spans, SpanOf(r.Tables, c.Contender, c.Basis))
			}
		}
	}
	if len(spans) == 0 {
		return []string{"No verdict: that takes one of rtbench's contenders and a peer."}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(b.Ratios.Highest, a.Ratios.Highest) })
	lines := []string{"How rtbench did in the " + r.Suite + " suite, from its worst input to its best:", ""}
	var rows [][]string
	for _, s := range spans {
		verdict := s.Ratios.Format(Ratio) + " the speed of " + s.Basis
		if strings.HasSuffix(s.Basis, " peer") {
			verdict = s.Ratios.Format(Ratio) + " the speed of the " + s.Basis
		}
		allocations := s.Allocations.Format(Count)
		if allocations != "" {
			allocations += " allocations"
		}
		rows = append(rows, []string{"", s.Contender, verdict, allocations})
	}
	return append(lines, Grid{Header: rows[0], Rows: rows[1:], Words: 4}.lines()...)
}

func (g Grid) lines() []string { return strings.Split(strings.TrimSuffix(g.Text(), "\n"), "\n") }

// bestOfEach tabulates our contenders, and the fastest right one of each other
// library, on as many inputs as fit.
func (r *Report) bestOfEach() (g Grid, inputs int) {
	const longestTitle = 22
	g = Grid{Header: []string{"library"}, Words: 1}
	for _, t := range r.Tables {
		wider := Grid{Header: append(slices.Clone(g.Header), clip(Printable(t.Title), longestTitle)), Words: 1}
		for _, line := range g.Rows {
			wider.Rows = append(wider.Rows, append(slices.Clone(line), ""))
		}
		for _, row := range t.Rows { // in order of merit
			name := r.library(&row)
			i := slices.IndexFunc(wider.Rows, func(line []string) bool { return line[0] == name })
			if i < 0 {
				i, wider.Rows = len(wider.Rows), append(wider.Rows, make([]string, len(wider.Header)))
				wider.Rows[i][0] = name
			}
			if cell := &wider.Rows[i][inputs+1]; *cell == "" {
				*cell = briefCell(&row)
			}
		}
		if utf8.RuneCountInString(wider.lines()[0]) > briefColumns {
			break
		}
		g, inputs = wider, inputs+1
	}
	slices.SortStableFunc(g.Rows, func(a, b []string) int { return group(a[0]) - group(b[0]) })
	return g, inputs
}

const oursPrefix, subsetSuffix = "rtbench ", " (25 fields)"

// group puts our contenders first, and those that do less than the others last.
func group(library string) int {
	switch {
	case strings.HasPrefix(library, oursPrefix):
		return 0
	case strings.HasSuffix(library, subsetSuffix):
		return 2
	}
	return 1
}

func briefCell(row *Row) string {
	if row.Status != OK || row.Timing == nil {
		return string(row.Status)
	}
	return Whole(row.NsPerOp)
}

// library names the line of the brief table that a row competes for. The first
// contender of a module gives the module its name.
func (r *Report) library(row *Row) string {
	name := row.Contender
	if i := slices.IndexFunc(r.Contenders, func(c Contender) bool { return c.Name == name }); row.Ours {
		name = oursPrefix + name
	} else if i >= 0 && r.Contenders[i].Module != "" {
		module := r.Contenders[i].Module
		name = r.Contenders[slices.IndexFunc(r.Contenders, func(c Contender) bool { return c.Module == module })].Name
	}
	if row.Scope == SubsetOnly {
		name += subsetSuffix
	}
	return name
}

func (r *Report) faults() (n int) {
	for _, t := range r.Tables {
		for _, row := range t.Rows {
			if row.Status == Wrong || row.Status == Failed {
				n++
			}
		}
	}
	return n
}

func clip(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

func wrap(text string) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < briefColumns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
