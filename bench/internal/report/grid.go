package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Grid is a table of plain text, ready to be laid out.
type Grid struct {
	Header []string
	Rows   [][]string
	Words  int // how many leading columns hold words; the others align right
}

// Without returns g less the columns that have those headings.
func (g Grid) Without(headings ...string) Grid {
	out := Grid{Rows: make([][]string, len(g.Rows))}
	for col, heading := range g.Header {
		if slices.Contains(headings, heading) {
			continue
		}
		if col < g.Words {
			out.Words++
		}
		out.Header = append(out.Header, heading)
		for i, row := range g.Rows {
			out.Rows[i] = append(out.Rows[i], row[col])
		}
	}
	return out
}

// withoutEmpty returns g less the columns in which no row has anything.
func (g Grid) withoutEmpty() Grid {
	var empty []string
	for col, heading := range g.Header {
		if !slices.ContainsFunc(g.Rows, func(row []string) bool { return row[col] != "" }) {
			empty = append(empty, heading)
		}
	}
	return g.Without(empty...)
}

// Text lays g out for a terminal.
func (g Grid) Text() string {
	rows := slices.Concat([][]string{g.Header}, g.Rows)
	widths := make([]int, len(g.Header))
	for _, row := range rows {
		for col, cell := range row {
			widths[col] = max(widths[col], utf8.RuneCountInString(Printable(cell)))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for col, cell := range row {
			cell = Printable(cell)
			padding := strings.Repeat(" ", widths[col]-utf8.RuneCountInString(cell))
			if col < g.Words {
				cells[col] = cell + padding
			} else {
				cells[col] = padding + cell
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}

// Markdown lays g out as a Markdown table.
func (g Grid) Markdown() string {
	var out strings.Builder
	writeRow := func(row []string) {
		for _, cell := range row {
			out.WriteString("| " + EscapeMarkdown(cell) + " ")
		}
		out.WriteString("|\n")
	}
	writeRow(g.Header)
	out.WriteString(strings.Repeat("|---", g.Words) + strings.Repeat("|--:", len(g.Header)-g.Words) + "|\n")
	for _, row := range g.Rows {
		writeRow(row)
	}
	return out.String()
}

// Printable escapes the characters that a terminal would act on. File names and
// libraries' error messages can hold anything.
func Printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "<", "&lt;", ">", "&gt;", "&", "&amp;")

// EscapeMarkdown makes s show as it is in running Markdown text.
func EscapeMarkdown(s string) string { return markdownEscaper.Replace(Printable(s)) }
