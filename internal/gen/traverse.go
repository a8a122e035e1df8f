package gen

// This file holds the traversal that the back ends share. A back end asks for a
// function for a root with [writer.want]. Writing it visits the type's fields or
// elements, which asks for the functions of their types, until none is left.

import (
	"go/types"
	"iter"
	"strings"
)

// children returns the types that a value of t holds directly.
func (t *node) children() []*node {
	if t.elem != nil {
		return []*node{t.elem}
	}
	children := make([]*node, len(t.fields))
	for i, f := range t.fields {
		children[i] = f.typ
	}
	return children
}

// holds reports whether a value of t can hold, at any depth, one of a type that matches.
func (t *node) holds(matches func(*node) bool) bool {
	seen := map[*node]bool{}
	for pending := t.children(); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			if matches(next) {
				return true
			}
			seen[next] = true
			pending = append(pending, next.children()...)
		}
	}
	return false
}

// recursive reports whether a value of t can hold another.
func (t *node) recursive() bool { return t.holds(func(u *node) bool { return u == t }) }

// ownStructs yields the structs that can have methods in the output's package.
func (s *schema) ownStructs() iter.Seq2[*node, *types.Named] {
	return func(yield func(*node, *types.Named) bool) {
		for _, t := range s.types {
			named, ok := types.Unalias(t.goType).(*types.Named)
			if ok && t.kind == kindStruct && named.Obj().Pkg() == s.pkg && named.TypeArgs().Len() == 0 && !yield(t, named) {
				return
			}
		}
	}
}

// eachField lets visit write code for each field x of the struct that v points
// to. The code for a field behind an embedded pointer runs only if that is set.
func (w *writer) eachField(t *node, visit func(f *field, x string)) {
	for _, f := range t.fields {
		if code := w.capture(func() { visit(f, "v."+f.selector) }); code != "" {
			w.when(func() { w.body.WriteString(code) }, guard("v", &f.place))
		}
	}
}

// eachElement lets visit write code for each element x of the slice or array that v points to.
func (w *writer) eachElement(visit func(x string)) {
	if code := w.capture(func() { visit("(*v)[i]") }); code != "" {
		w.line("for i := range *v {\n%s}", code)
	}
}

// guard returns the condition under which a promoted field of v exists, or "".
func guard(v string, p *place) string {
	var conditions []string
	for _, e := range p.through {
		conditions = append(conditions, v+"."+e.selector+" != nil")
	}
	return strings.Join(conditions, " && ")
}

// when writes body inside an if statement, unless all the conditions are empty.
func (w *writer) when(body func(), conditions ...string) {
	var parts []string
	for _, c := range conditions {
		if c != "" {
			parts = append(parts, c)
		}
	}
	if len(parts) == 0 {
		body()
		return
	}
	w.line("if %s {", strings.Join(parts, " && "))
	body()
	w.line("}")
}
