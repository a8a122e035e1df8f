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

// The paths form a tree, so that an object is read once for all of them.
type node struct {
	step
	cells    []*cell // of the paths that end here
	members  []*node
	elements []*node
	found    []byte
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
			c.alwaysList = c.alwaysList || step.kind == everyElement
		}
		n.cells = append(n.cells, c)
	}
	return s
}

func (n *node) child(s step) *node {
	children := &n.elements
	if s.kind == member {
		children = &n.members
	}
	for _, child := range *children {
		if child.step == s {
			return child
		}
	}
	child := &node{step: s}
	*children = append(*children, child)
	return child
}

// fill selects from a record, which must be valid JSON.
func (s *Selector) fill(record []byte) {
	for i := range s.cells {
		c := &s.cells[i]
		c.text, c.list = c.text[:0], c.alwaysList
	}
	s.root.visit(record, false)
}

// visit takes the value at a node, which is nil if there is none.
func (n *node) visit(value []byte, inList bool) {
	for _, c := range n.cells {
		c.add(value, inList)
	}
	if n.members != nil {
		n.visitMembers(value, inList)
	}
	for _, child := range n.elements {
		if child.kind == element {
			child.visit(elementAt(value, child.index), inList)
			continue
		}
		for it := rawjson.Elements(value); it.Next(); {
			child.visit(it.Value(), true)
		}
	}
}

func (n *node) visitMembers(value []byte, inList bool) {
	if rawjson.KindOf(value) == rawjson.Array { // imp.id stands for imp[].id
		for it := rawjson.Elements(value); it.Next(); {
			n.visitMembers(it.Value(), true)
		}
		return
	}
	for it := rawjson.Members(value); it.Next(); {
		key := rawjson.Unescape(it.Key())
		for _, child := range n.members {
			if string(key) == child.key {
				child.found = it.Value() // of a repeated key, the last counts
			}
		}
	}
	for _, child := range n.members {
		found := child.found
		child.found = nil
		child.visit(found, inList)
	}
}

func elementAt(array []byte, index int) []byte {
	for it := rawjson.Elements(array); it.Next(); index-- {
		if index == 0 {
			return it.Value()
		}
	}
	return nil
}

func (c *cell) add(value []byte, inList bool) {
	c.list = c.list || inList
	if len(c.text) > 0 {
		c.text = append(c.text, ',')
	}
	if value == nil {
		c.text = append(c.text, "null"...)
		return
	}
	if !utf8.Valid(value) {
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	c.text = appendCompact(c.text, value)
}

func appendCompact(dst, value []byte) []byte {
	if value[0] != '{' && value[0] != '[' {
		return append(dst, value...)
	}
	start := 0
	for i := 0; i < len(value); i++ {
		if c := value[i]; c == '"' {
			i = rawjson.StringEnd(value, i) - 1
		} else if c <= ' ' {
			dst, start = append(dst, value[start:i]...), i+1
		}
	}
	return append(dst, value[start:]...)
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
// record must be valid JSON.
func (s *Selector) AppendJSON(dst, record []byte) []byte {
	s.fill(record)
	for i := range s.cells {
		c := &s.cells[i]
		dst = c.appendJSON(append(dst, c.label...))
	}
	return append(dst, '}', '\n')
}
