package selector

import "github.com/rtbench/rtbench/internal/rawjson"

// A node is one step of the paths. They form a tree, so that a record is read
// once for all of them.
//
// The methods that walk take valid JSON and the offset of a value in it, and
// return the offset just past that value.
type node struct {
	step
	cells    []*cell // of the paths that end here
	members  []*node
	elements []*node

	seen  bool   // in the object being walked
	marks []mark // one for each path that leads through here
}

// A mark is the state of a cell before a member was visited.
type mark struct {
	cell *cell
	size int
	list bool
}

// null stands in for a value that is missing.
var null = []byte("null")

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

func (n *node) visit(text []byte, start int, inList bool) (end int) {
	if n.members != nil {
		end = n.visitMembers(text, start, inList)
	}
	for _, child := range n.elements {
		end = child.visitElementsOf(text, start, inList)
	}
	if end == 0 {
		end = rawjson.ValueEnd(text, start)
	}
	for _, c := range n.cells {
		c.add(text[start:end], inList)
	}
	return end
}

func (n *node) visitMembers(text []byte, i int, inList bool) int {
	switch text[i] {
	case '[': // imp.id stands for imp[].id
		for i = nextItem(text, i+1); text[i] != ']'; {
			i = nextItem(text, n.visitMembers(text, i, true))
		}
		return i + 1
	case '{':
		for i = nextItem(text, i+1); text[i] != '}'; {
			i = nextItem(text, n.visitMember(text, i, inList))
		}
		i++
	default:
		i = rawjson.ValueEnd(text, i)
	}
	for _, child := range n.members {
		if !child.seen {
			child.visit(null, 0, inList)
		}
		child.seen = false
	}
	return i
}

// visitMember takes the offset of a key.
func (n *node) visitMember(text []byte, i int, inList bool) int {
	keyEnd := rawjson.StringEnd(text, i)
	key := text[i+1 : keyEnd-1]
	i = rawjson.SkipSpace(text, rawjson.SkipSpace(text, keyEnd)+len(":"))
	for _, child := range n.members {
		if rawjson.Equal(key, child.key) {
			child.begin()
			return child.visit(text, i, inList)
		}
	}
	return rawjson.ValueEnd(text, i)
}

// begin prepares to visit a member. Of a repeated key the last counts, so it
// takes back what an earlier one selected.
func (n *node) begin() {
	for i := range n.marks {
		if m := &n.marks[i]; n.seen {
			m.cell.text, m.cell.list = m.cell.text[:m.size], m.list
		} else {
			m.size, m.list = len(m.cell.text), m.cell.list
		}
	}
	n.seen = true
}

// visitElementsOf visits those elements of the parent's value that n stands for.
func (n *node) visitElementsOf(text []byte, i int, inList bool) int {
	every, count := n.kind == everyElement, 0
	if text[i] == '[' {
		for i = nextItem(text, i+1); text[i] != ']'; count++ {
			if every || count == n.index {
				i = n.visit(text, i, inList || every)
			} else {
				i = rawjson.ValueEnd(text, i)
			}
			i = nextItem(text, i)
		}
		i++
	} else {
		i = rawjson.ValueEnd(text, i)
	}
	if !every && count <= n.index {
		n.visit(null, 0, inList)
	}
	return i
}

// nextItem skips to the next member or element, or to the closing bracket.
func nextItem(text []byte, i int) int {
	if i = rawjson.SkipSpace(text, i); text[i] == ',' {
		return rawjson.SkipSpace(text, i+1)
	}
	return i
}
