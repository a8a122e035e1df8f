package gen

import (
	"go/build/constraint"
	"go/types"
	"reflect"
	"slices"
)

// A schema describes the types that were asked for, and all that they reach, in
// terms of Go alone. It is what the back ends know about the user's code.
type schema struct {
	pkg        *types.Package  // gets the output
	constraint constraint.Expr // that of the roots' files, or nil
	roots      []root
	types      []*node // in the order in which the roots reach them
}

// A root is a type that was asked for.
type root struct {
	*node
	name  string
	local bool            // it is declared in the output's package, so it can have methods
	parts map[part]string // the name of each part that the output declares for it
}

type kind uint8

const (
	kindOpaque kind = iota // only its own methods know what it holds
	kindBool
	kindInt
	kindFloat
	kindString
	kindNumber // json.Number
	kindTime
	kindBytes
	kindRaw // json.RawMessage
	kindAny
	kindPointer
	kindSlice
	kindArray
	kindMap
	kindStruct
)

// A node is a Go type of the schema. Identical types share one.
type node struct {
	goType types.Type
	name   string // for identifiers, unique in the schema: Imp, ImpSlice
	kind   kind

	elem *node // of a pointer, slice, array or map
	key  *mapKey

	fields    []*field // those of a struct that hold its data
	embeds    []*embed // outer ones first
	transient []*place // fields that a copy leaves zero

	json jsonView // for the back ends that speak JSON
}

// A field is a place that holds data. A back end reads what it needs from the tag.
type field struct {
	place
	typ *node
	tag reflect.StructTag
	// mark is the argument for jsonrt.MissingFrom, if the field is a required string.
	mark string
}

type mapKey struct {
	goType             types.Type
	isString           bool // else an integer, unless it has both methods
	fromText, intoText bool
}

// A place is a field of a struct, which may be promoted from embedded ones.
type place struct {
	variable *types.Var
	selector string   // Base.ID
	through  []*embed // the embedded pointers on the way
}

// An embed is an embedded pointer whose struct's fields are promoted.
type embed struct {
	place
	elem *node // only its goType and name are set
}

// is reports whether t is the predeclared type itself.
func (t *node) is(basic types.BasicKind) bool {
	return types.Identical(t.goType, types.Typ[basic])
}

// basic returns the predeclared type under t, or types.Invalid.
func (t *node) basic() types.BasicKind {
	if b, ok := t.goType.Underlying().(*types.Basic); ok {
		return b.Kind()
	}
	return types.Invalid
}

func (t *node) unsigned() bool { return types.Typ[t.basic()].Info()&types.IsUnsigned != 0 }

func (t *node) scalar() bool { return kindBool <= t.kind && t.kind <= kindNumber }

// leaf returns what t's pointers, slices, arrays and maps finally hold.
func (t *node) leaf() *node {
	for seen := []*node{}; t.elem != nil && !slices.Contains(seen, t); t = t.elem {
		seen = append(seen, t)
	}
	return t
}

// method returns the signature of a method of *t, or nil.
func method(t types.Type, name string) *types.Signature {
	if _, isPointer := t.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	if selection := types.NewMethodSet(t).Lookup(nil, name); selection != nil {
		return selection.Type().(*types.Signature)
	}
	return nil
}

// hasMethod reports whether *t has a method with these parameters and results.
func hasMethod(t types.Type, name string, params, results []types.Type) bool {
	matches := func(tuple *types.Tuple, want []types.Type) bool {
		return slices.EqualFunc(slices.Collect(tuple.Variables()), want, func(v *types.Var, t types.Type) bool {
			return types.Identical(v.Type(), t)
		})
	}
	sig := method(t, name)
	return sig != nil && matches(sig.Params(), params) && matches(sig.Results(), results)
}
