package gen

import (
	"go/types"
)

// A jsonView is what JSON adds to a node of the schema.
type jsonView struct {
	decodeHook, encodeHook hook

	members []*member
	unknown *place // the field for unknown members
}

// A member is a field that appears in JSON.
type member struct {
	*field
	key string
	options
}

// A hook says which of its own methods a type is decoded or encoded with.
type hook uint8

const (
	noHook hook = iota
	jsonHook
	textHook
)

func jsonViewOf(t types.Type) (view jsonView) {
	if _, isPointer := t.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(t) {
		view.decodeHook, view.encodeHook = hooksOf(t)
	}
	return view
}

// hides reports whether the marshalers of t leave no reason to look inside it.
func (v jsonView) hides(t types.Type) bool {
	return v.decodeHook != noHook && v.encodeHook != noHook && !isSimple(t.Underlying())
}

func (t *node) numeric() bool {
	return t.json.decodeHook == noHook && (t.kind == kindInt || t.kind == kindFloat || t.kind == kindNumber)
}

// nullable reports whether t has a value that stands for null.
func (t *node) nullable() bool {
	switch t.kind {
	case kindBytes, kindRaw, kindAny, kindPointer, kindSlice, kindMap:
		return true
	}
	return t.json.decodeHook == jsonHook
}

// isSimple reports whether a type with marshalers of its own can still be copied
// and compared by its structure: it is a scalar, or a slice or array of them.
func isSimple(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsInteger|types.IsFloat|types.IsString) != 0
	case *types.Slice:
		return isSimple(t.Elem())
	case *types.Array:
		return isSimple(t.Elem())
	}
	return false
}

var (
	bytesType = types.NewSlice(types.Typ[types.Byte])
	errorType = types.Universe.Lookup("error").Type()
	boolType  = types.Typ[types.Bool]
)

func canUnmarshal(t types.Type, form string) bool {
	return hasMethod(t, "Unmarshal"+form, []types.Type{bytesType}, []types.Type{errorType})
}

func canMarshal(t types.Type, form string) bool {
	return hasMethod(t, "Marshal"+form, nil, []types.Type{bytesType, errorType})
}

func hooksOf(t types.Type) (decode, encode hook) {
	best := func(can func(types.Type, string) bool) hook {
		switch {
		case can(t, "JSON"):
			return jsonHook
		case can(t, "Text"):
			return textHook
		}
		return noHook
	}
	return best(canUnmarshal), best(canMarshal)
}

// keyOf follows encoding/json, which prefers the text method of a string type
// when it decodes a key, but not when it encodes one.
func keyOf(t types.Type) *mapKey {
	var info types.BasicInfo
	switch u := t.Underlying().(type) {
	case *types.Basic:
		info = u.Info()
	case *types.Pointer, *types.Interface:
		return nil
	}
	key := &mapKey{goType: t, isString: info&types.IsString != 0, fromText: canUnmarshal(t, "Text")}
	key.intoText = !key.isString && canMarshal(t, "Text")
	if info&(types.IsString|types.IsInteger) == 0 && (!key.fromText || !key.intoText) {
		return nil
	}
	return key
}
