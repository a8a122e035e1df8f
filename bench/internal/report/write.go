package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rtbench/rtbench/bench/internal/schema"
)

// WriteJSON writes all of r as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(r)
}

// WriteText writes r for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	return r.write(w, style{
		heading: func(_ int, text string) string { return Printable(text) + "\n" },
		escape:  Printable,
		grid:    Grid.Text,
		images:  func(int) string { return "" },
	})
}

// An Image is a chart that a Markdown report shows.
type Image struct{ Title, URL string }

// WriteMarkdown writes r, with images[i] under the i'th table.
func (r *Report) WriteMarkdown(w io.Writer, images map[int][]Image) error {
	return r.write(w, style{
		heading: func(level int, text string) string {
			return strings.Repeat("#", level) + " " + EscapeMarkdown(text) + "\n\n"
		},
		escape: EscapeMarkdown,
		grid:   Grid.Markdown,
		images: func(table int) (text string) {
			for _, image := range images[table] {
				text += fmt.Sprintf("\n![%s](%s)\n", EscapeMarkdown(image.Title), image.URL)
			}
			return text
		},
	})
}

type style struct {
	heading func(level int, text string) string
	escape  func(string) string
	grid    func(Grid) string
	images  func(table int) string
}

func (s style) list(items []string) string {
	if len(items) == 0 {
		return ""
	}
	text := "\n"
	for _, item := range items {
		text += "- " + s.escape(item) + "\n"
	}
	return text
}

// write puts the summary last, where it stays in view after a long report.
func (r *Report) write(w io.Writer, s style) error {
	var out strings.Builder
	out.WriteString(s.heading(1, "rtbench lab: "+r.Suite) + s.escape(r.Environment.String()) + "\n")
	out.WriteString("\n" + s.grid(ContenderGrid(r.Contenders)) + s.list(r.Notes))
	for i, t := range r.Tables {
		out.WriteString("\n" + s.heading(2, t.Caption()) + s.grid(t.Grid()) + s.list(t.Remarks()) + s.images(i))
	}
	if summary := Summary(r.Tables); len(summary.Rows) > 0 {
		out.WriteString("\n" + s.heading(2, "Summary") + s.grid(summary))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Caption says what t was measured on.
func (t *Table) Caption() string {
	size := fmt.Sprintf("%s documents of %s bytes on average", Whole(float64(t.Documents)), Whole(t.MeanBytes))
	if t.Documents == 1 {
		size = Whole(t.MeanBytes) + " bytes"
	}
	if t.Rounds == 1 {
		return fmt.Sprintf("%s: %s, one round", t.Title, size)
	}
	return fmt.Sprintf("%s: %s, medians of %d rounds", t.Title, size, t.Rounds)
}

// Remarks returns the problems of t's rows, and its notes.
func (t *Table) Remarks() []string {
	var remarks []string
	for _, row := range t.Rows {
		if row.Status != OK {
			remarks = append(remarks, fmt.Sprintf("%s: %s", row.Label(), row.Problem))
		}
	}
	return slices.Concat(remarks, t.findings(), t.Notes)
}

// findings names the probes that went wrong, once for all the contenders that
// share a list of them.
func (t *Table) findings() []string {
	kinds := []struct {
		name   string
		probes func(*Conformance) []string
	}{
		{"Invalid, but accepted", func(c *Conformance) []string { return c.Accepts }},
		{"Valid, but refused", func(c *Conformance) []string { return c.Refuses }},
		{"Misread", func(c *Conformance) []string { return c.Misreads }},
		{"Off-spec, and refused", func(c *Conformance) []string { return c.RefusesOffSpec }},
		{"Lost on rtbench's types", func(c *Conformance) []string { return c.Loses[schema.RtbenchTypes] }},
		{"Lost on prebid's types", func(c *Conformance) []string { return c.Loses[schema.PrebidTypes] }},
	}
	var findings []string
	for _, kind := range kinds {
		contenders := map[string][]string{}
		for _, row := range t.Rows {
			if row.Conformance != nil && len(kind.probes(row.Conformance)) > 0 {
				list := strings.Join(kind.probes(row.Conformance), "; ")
				contenders[list] = append(contenders[list], row.Contender)
			}
		}
		for _, list := range slices.Sorted(maps.Keys(contenders)) {
			findings = append(findings, fmt.Sprintf("%s by %s: %s", kind.name, strings.Join(contenders[list], ", "), list))
		}
	}
	return findings
}
