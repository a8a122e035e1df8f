package where

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rtbench/rtbench/internal/jsonpath"
)

// elementPaths returns what a condition reads of the elements of arrays: for
// any(imp, .bidfloor > 2), that is imp.bidfloor.
func elementPaths(root ast.Node, declared map[string]bool) (paths []jsonpath.Path) {
	t := tracer{declared: declared, chains: map[ast.Node]*chain{}}
	ast.Walk(&root, &t)
	for _, c := range t.elements {
		if path := c.path(); path != nil && len(c.steps) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// A chain is the steps from the subject, or from an element of an array.
type chain struct {
	steps     jsonpath.Path
	ofElement bool
	bound     bool   // its predicate's builtin was visited
	array     *chain // nil if the array is computed
}

// path returns nil for a chain that does not lead back to the subject.
func (c *chain) path() jsonpath.Path {
	if c == nil {
		return nil
	}
	if !c.ofElement {
		return c.steps
	}
	if array := c.array.path(); array != nil {
		return slices.Concat(array, c.steps)
	}
	return nil
}

// A tracer visits an expression from its leaves up, and so inner predicates first.
type tracer struct {
	declared map[string]bool
	chains   map[ast.Node]*chain
	elements []*chain
}

func (t *tracer) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if !t.declared[n.Value] && n.Value != "$env" {
			t.chains[n] = &chain{steps: jsonpath.Path{{Key: n.Value}}}
		}
	case *ast.PointerNode:
		if n.Name == "" {
			t.chains[n] = &chain{ofElement: true}
			t.elements = append(t.elements, t.chains[n])
		}
	case *ast.ChainNode:
		t.chains[n] = t.chains[n.Node]
	case *ast.MemberNode:
		if key, ok := n.Property.(*ast.StringNode); ok && t.chains[n.Node] != nil {
			t.chains[n] = t.chains[n.Node]
			t.chains[n].steps = append(t.chains[n].steps, jsonpath.Step{Key: key.Value})
		}
	case *ast.BuiltinNode:
		for _, argument := range n.Arguments {
			if _, ok := argument.(*ast.PredicateNode); ok {
				ast.Walk(&argument, binder{t, t.chains[n.Arguments[0]]})
			}
		}
	}
}

// A binder gives an array to the elements in a predicate that have none yet.
type binder struct {
	*tracer
	array *chain
}

func (b binder) Visit(node *ast.Node) {
	if c := b.chains[*node]; c != nil && c.ofElement && !c.bound {
		c.array, c.bound = b.array, true
	}
}
