package rtbjson

import (
	"encoding"
	"reflect"
	"slices"
)

// An encodeOp says how a value is written.
type encodeOp uint8

const (
	encodeNothing encodeOp = iota // JSON has no form for it
	encodeString
	encodeInt8
	encodeInt16
	encodeInt32
	encodeInt64
	encodeUint8
	encodeUint16
	encodeUint32
	encodeUint64
	encodeFloat32
	encodeFloat64
	encodeBool
	encodeNumber
	encodeRaw
	encodeTime
	encodeBytes
	encodePointer
	encodeStruct
	encodeSlice
	encodeArray
	encodeMap
	encodeInterface
	encodeJSONHook // the type's own MarshalJSON
	encodeTextHook // the type's own MarshalText
	encodeQuoted   // the tag option "string"
)

// An encodePlan says how to write one type.
type encodePlan struct {
	op     encodeOp
	size   uintptr
	elem   *encodePlan // of a pointer, slice, array or map, or what goes inside the quotes
	fields *fieldGroup // of a struct

	typ           reflect.Type
	shown         reflect.Type // what a MarshalerError calls the type
	pointer       typeWord     // of *typ, if a hook is called through that
	pointerShaped bool         // of a root: an interface holds it in its data word
}

var (
	marshalerType     = reflect.TypeFor[Marshaler]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
)

// An encodePlanner makes the plans of one Codec.
type encodePlanner struct {
	known map[encodeSource]*encodePlan
}

// An encodeSource is a type in a place. encoding/json calls a method with a pointer
// receiver only where it could take the value's address.
type encodeSource struct {
	typ         reflect.Type
	addressable bool
}

// root returns the plan for a value in an interface.
func (m *encodePlanner) root(t reflect.Type) *encodePlan {
	if m.known == nil {
		m.known = map[encodeSource]*encodePlan{}
	}
	plan := *m.plan(t, false)
	plan.pointerShaped = isPointerShaped(t)
	return &plan
}

func (m *encodePlanner) plan(t reflect.Type, addressable bool) *encodePlan {
	if plan := m.known[encodeSource{t, addressable}]; plan != nil {
		return plan
	}
	plan := &encodePlan{typ: t, shown: t, size: t.Size()}
	m.known[encodeSource{t, addressable}] = plan
	if !planHook(plan, t, addressable) {
		m.planKind(plan, t, addressable)
	}
	return plan
}

// planHook reports whether t writes itself.
func planHook(plan *encodePlan, t reflect.Type, addressable bool) bool {
	receiver := t
	switch kind := t.Kind(); {
	case kind == reflect.Pointer && (t.Elem() == rawType || t.Elem() == timeType):
		return false // the plan of the element is faster
	case kind == reflect.Pointer || kind == reflect.Interface:
	case t.PkgPath() == "" && kind != reflect.Struct:
		return false
	case addressable:
		receiver = reflect.PointerTo(t)
	}
	switch {
	case t == rawType:
		plan.op = encodeRaw
	case t == timeType:
		plan.op = encodeTime
	case receiver.Implements(marshalerType):
		plan.op = encodeJSONHook
	case receiver.Implements(textMarshalerType):
		plan.op = encodeTextHook
	default:
		return false
	}
	if t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface {
		plan.pointer = typeWordOf(reflect.PointerTo(t))
	}
	return true
}

func (m *encodePlanner) planKind(plan *encodePlan, t reflect.Type, addressable bool) {
	bySize := func(smallest encodeOp) encodeOp { return smallest + [...]encodeOp{1: 0, 2: 1, 4: 2, 8: 3}[t.Size()] }
	switch kind := t.Kind(); {
	case t == numberType:
		plan.op = encodeNumber
	case kind == reflect.String:
		plan.op = encodeString
	case kind == reflect.Bool:
		plan.op = encodeBool
	case isSigned(kind):
		plan.op = bySize(encodeInt8)
	case isUnsigned(kind):
		plan.op = bySize(encodeUint8)
	case kind == reflect.Float32:
		plan.op = encodeFloat32
	case kind == reflect.Float64:
		plan.op = encodeFloat64
	case kind == reflect.Interface:
		plan.op = encodeInterface
	case kind == reflect.Pointer:
		plan.op = encodePointer
		if plan.elem = m.plan(t.Elem(), true); t.Implements(marshalerType) { // planHook has left it to the element
			elem := *plan.elem
			elem.shown, plan.elem = t, &elem
		}
	case kind == reflect.Slice:
		plan.op = encodeSlice
		if plan.elem = m.plan(t.Elem(), true); plan.elem.op == encodeUint8 {
			plan.op = encodeBytes
		}
	case kind == reflect.Array:
		plan.op = encodeArray
		plan.elem = m.plan(t.Elem(), addressable)
	case kind == reflect.Map && (t.Key().Kind() == reflect.String || isInteger(t.Key().Kind()) || t.Key().Implements(textMarshalerType)):
		plan.op = encodeMap
		plan.elem = m.plan(t.Elem(), false)
	case kind == reflect.Struct:
		plan.op = encodeStruct
		plan.fields = m.groups(t, addressable)
	}
}

func (m *encodePlanner) groups(t reflect.Type, addressable bool) (first *fieldGroup) {
	fields := fieldsOf(t)
	outs := make([]outField, len(fields))
	for i, f := range fields {
		plan := m.plan(f.Type, addressable || len(f.hops) > 0)
		if f.quoted {
			plan = quotedPlan(plan)
		}
		// A key holds nothing that needs an escape, but for HTML.
		outs[i] = outField{field: f, plan: plan, op: plan.op, key: `,"` + f.key + `":`}
		if len(f.hops) == 0 {
			outs[i].offset = f.offset
			outs[i].copied = f.omitZero && !addressable && hasIsZero(f.Type) && !f.Type.Implements(zeroerType)
		}
		copy(outs[i].head[:], outs[i].key)
	}
	last := &first
	for row := range slices.Chunk(outs, groupSize) {
		*last = newFieldGroup(t, row)
		last = &(*last).next
	}
	return first
}

// quotedPlan applies the tag option "string", which a type's own marshaler ignores.
func quotedPlan(plan *encodePlan) *encodePlan {
	switch plan.op {
	case encodeJSONHook, encodeTextHook:
		return plan
	case encodePointer:
		return &encodePlan{op: encodePointer, typ: plan.typ, elem: quotedPlan(plan.elem)}
	}
	return &encodePlan{op: encodeQuoted, typ: plan.typ, elem: plan}
}
