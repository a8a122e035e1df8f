package gen

import (
	"go/build/constraint"
	"go/types"
	"slices"
)

// A model is all that the emitters know about the user's code.
type model struct {
	pkg        *types.Package  // gets the output
	constraint constraint.Expr // that of the roots' files, or nil
	roots      []root
	types      []*jsonType // in the order in which the roots reach them
}

// A root is a type that was asked for.
type root struct {
	*jsonType
	name  string
	local bool // it is declared in the output's package, so it can have methods
}

type kind uint8

const (
	kindOpaque kind = iota // only its own methods know its JSON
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

// A hook says which of its own methods a type is decoded or encoded with.
type hook uint8

const (
	noHook hook = iota
	jsonHook
	textHook
)

// A jsonType is a Go type seen as JSON. Identical types share one.
type jsonType struct {
	goType types.Type
	name   string // for identifiers, unique in the model: Imp, ImpSlice
	kind   kind

	decodeHook, encodeHook hook

	elem *jsonType // of a pointer, slice, array or map
	key  *mapKey

	members   []*member
	embeds    []*embed // outer ones first
	unknown   *place   // the field for unknown members
	transient []*place // fields that a copy leaves zero
}

type mapKey struct {
	goType             types.Type
	isString           bool // else an integer, unless it has both methods
	fromText, intoText bool
}

// A place is a field of a struct, which may be promoted from embedded ones.
type place struct {
	field    *types.Var
	selector string   // Base.ID
	through  []*embed // the embedded pointers on the way
}

// An embed is an embedded pointer whose struct's fields are promoted.
type embed struct {
	place
	elem *jsonType // only its goType and name are set
}

// A member is a field that appears in JSON.
type member struct {
	place
	key string
	typ *jsonType
	options
}

// is reports whether t is the predeclared type itself.
func (t *jsonType) is(basic types.BasicKind) bool {
	return types.Identical(t.goType, types.Typ[basic])
}

// basic returns the predeclared type under t, or types.Invalid.
func (t *jsonType) basic() types.BasicKind {
	if b, ok := t.goType.Underlying().(*types.Basic); ok {
		return b.Kind()
	}
	return types.Invalid
}

func (t *jsonType) unsigned() bool { return types.Typ[t.basic()].Info()&types.IsUnsigned != 0 }

func (t *jsonType) scalar() bool { return kindBool <= t.kind && t.kind <= kindNumber }

func (t *jsonType) numeric() bool {
	return t.decodeHook == noHook && (t.kind == kindInt || t.kind == kindFloat || t.kind == kindNumber)
}

// nullable reports whether t has a value that stands for null.
func (t *jsonType) nullable() bool {
	switch t.kind {
	case kindBytes, kindRaw, kindAny, kindPointer, kindSlice, kindMap:
		return true
	}
	return t.decodeHook == jsonHook
}

// leaf returns what t's pointers, slices, arrays and maps finally hold.
func (t *jsonType) leaf() *jsonType {
	for seen := []*jsonType{}; t.elem != nil && !slices.Contains(seen, t); t = t.elem {
		seen = append(seen, t)
	}
	return t
}

// recursive reports whether a value of t can hold another.
func (t *jsonType) recursive() bool {
	seen := map[*jsonType]bool{}
	var visit func(u *jsonType)
	visit = func(u *jsonType) {
		children := []*jsonType{u.elem}
		for _, m := range u.members {
			children = append(children, m.typ)
		}
		for _, child := range children {
			if child != nil && !seen[child] {
				seen[child] = true
				visit(child)
			}
		}
	}
	visit(t)
	return seen[t]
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
