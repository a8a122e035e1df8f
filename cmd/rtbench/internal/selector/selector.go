// Package selector picks values out of JSON objects by path, as they are
// written, and lays them out as a line of JSON or CSV.
package selector

import (
	"bytes"
	"unicode/utf8"

	"github.com/rtbench/rtbench/internal/rawjson"
)

// A Selector serves one goroutine.
type Selector struct {
	root  node
	cells []cell
	list  []byte // scratch for a CSV cell
}

// A cell holds what one column selects from the current record.
type cell struct {
	name       string
	label      []byte // what precedes the value in a line of JSON
	alwaysList bool   // the path has a []
	list       bool
	text       []byte // compact JSON values, with commas between them
}

// New returns a Selector of the columns.
func New(columns []Column) *Selector {
	s := &Selector{cells: make([]cell, len(columns))}
	separator := byte('{')
	for i, column := range columns {
		c, n := &s.cells[i], &s.root
		c.name = column.Name
		c.label = append(rawjson.AppendString([]byte{separator}, column.Name), ':')
		separator = ','
		for _, step := range column.steps {
			n = n.child(step)
			n.marks = append(n.marks, mark{cell: c})
			c.alwaysList = c.alwaysList || step.kind == everyElement
		}
		n.cells = append(n.cells, c)
	}
	return s
}

// fill selects from a record, which must be a valid JSON object.
func (s *Selector) fill(record []byte) {
	for i := range s.cells {
		c := &s.cells[i]
		c.text, c.list = c.text[:0], c.alwaysList
	}
	s.root.visit(record, bytes.IndexByte(record, '{'), false)
}

func (c *cell) add(value []byte, inList bool) {
	c.list = c.list || inList
	if len(c.text) > 0 {
		c.text = append(c.text, ',')
	}
	if !utf8.Valid(value) {
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	if value[0] == '{' || value[0] == '[' {
		c.text = rawjson.AppendCompact(c.text, value)
	} else {
		c.text = append(c.text, value...)
	}
}

func (c *cell) appendJSON(dst []byte) []byte {
	switch {
	case c.list:
		return append(append(append(dst, '['), c.text...), ']')
	case len(c.text) == 0:
		return append(dst, "null"...)
	}
	return append(dst, c.text...)
}

// AppendJSON appends one line, an object with a member for each column. The
// record must be a valid JSON object.
func (s *Selector) AppendJSON(dst, record []byte) []byte {
	s.fill(record)
	for i := range s.cells {
		c := &s.cells[i]
		dst = c.appendJSON(append(dst, c.label...))
	}
	return append(dst, '}', '\n')
}
