package rtbjson

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rtbench/rtbench/jsonrt"
)

// A mapEntry is a member of a map that is being written. The maps that are open keep
// theirs on one stack.
type mapEntry struct {
	key   string
	text  string // the value, in a map of strings
	value any    // the value, in a map of interfaces; else a pointer to a copy of it
}

// mapping appends the map at p, in the order of its keys.
func (e *encoder) mapping(b []byte, plan *encodePlan, p address) []byte {
	if *as[address](p) == nil {
		return append(b, null...)
	}
	if !e.enter(plan.typ, p) {
		return b
	}
	first := len(e.entries)
	stringKeys := plan.typ.Key().Kind() == reflect.String
	ofStrings, ofInterfaces := stringKeys && plan.elem.typ == stringType, stringKeys && plan.elem.typ == anyType
	switch {
	case ofStrings:
		for key, text := range *as[map[string]string](p) {
			e.entries = append(e.entries, mapEntry{key: key, text: text})
		}
	case ofInterfaces:
		for key, value := range *as[map[string]any](p) {
			e.entries = append(e.entries, mapEntry{key: key, value: value})
		}
	default:
		e.gatherEntries(valueAt(plan.typ, p))
	}
	entries := e.entries[first:] // an inner map may move the stack, but leaves these as they are
	sortEntries(entries)

	start := len(b)
	for i := 0; i < len(entries) && e.err == nil; i++ {
		entry := &entries[i]
		switch b = append(appendString(append(b, ','), entry.key), ':'); {
		case ofStrings:
			b = appendString(b, entry.text)
		case ofInterfaces:
			b = e.anyValue(b, entry.value)
		default:
			_, value := unbox(entry.value)
			b = e.value(b, plan.elem, value)
		}
		if e.err != nil {
			e.inMember(entry.key)
		}
	}
	clear(e.entries[first:])
	e.entries = e.entries[:first]
	e.leave(plan.typ, p)
	return jsonrt.CloseObject(b, start)
}

func sortEntries(entries []mapEntry) {
	slices.SortFunc(entries, func(a, b mapEntry) int { return strings.Compare(a.key, b.key) })
}

// gatherEntries pushes the entries of any map.
func (e *encoder) gatherEntries(m reflect.Value) {
	key := reflect.New(m.Type().Key()).Elem()
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), m.Len(), m.Len())
	for i, iter := 0, m.MapRange(); i < values.Len() && iter.Next(); i++ {
		key.SetIterKey(iter)
		value := values.Index(i)
		value.SetIterValue(iter)
		text, err := keyText(key)
		if err != nil {
			theirs := fmt.Errorf("json: encoding error for type %q: %q", m.Type().String(), err.Error())
			e.fail(theirs, fmt.Errorf("%w (%w)", jsonrt.ErrType, err), "a key that can be marshaled", "one that cannot")
			return
		}
		e.entries = append(e.entries, mapEntry{key: text, value: addressOfValue(value)})
	}
}

func keyText(key reflect.Value) (string, error) {
	if key.Kind() == reflect.String {
		return key.String(), nil
	}
	if key.Type().Implements(textMarshalerType) {
		hook, ok := reflect.TypeAssert[encoding.TextMarshaler](key)
		if !ok || key.Kind() == reflect.Pointer && key.IsNil() {
			return "", nil
		}
		text, err := hook.MarshalText()
		return string(text), err
	}
	if key.CanInt() {
		return strconv.FormatInt(key.Int(), 10), nil
	}
	return strconv.FormatUint(key.Uint(), 10), nil
}
