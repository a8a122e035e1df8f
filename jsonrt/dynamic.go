package jsonrt

import (
	"encoding"
	"strconv"
)

// What the values on the heap are charged against the memory limit. A map's
// table and a slice are counted twice, for the smaller ones that growth leaves behind.
const (
	mapCost   = 48
	mapGroup  = 8 // the entries that a map allocates at once
	sliceCost = 24
	boxCost   = 16 // a string or a number in an interface
)

// NewMap returns an empty map for the object at i: one that an earlier document
// left in the slab, unless that has grown large.
func NewMap[M ~map[K]V, K comparable, V any](r *Reader, i int, maps *Slab[M]) M {
	r.charge(i, mapCost)
	if maps.Full() {
		maps.Grow(r, i)
	}
	m := maps.Next()
	if *m == nil || len(*m) > mapGroup {
		*m = M{}
	} else {
		clear(*m)
	}
	return *m
}

// FirstEntry is [Reader.First] for a map, whose keys are data.
func (r *Reader) FirstEntry(i int) Member {
	if r.levels--; r.levels < 0 {
		return r.firstSlow(i)
	}
	return r.entry(i, '{')
}

// NextEntry returns the member of a map after the value that ends at i.
func (r *Reader) NextEntry(i int) Member { return r.entry(i, ',') }

func (r *Reader) entry(i int, sep byte) Member {
	if m, ok := r.in.member(i, uint32(sep)); ok && r.in.at(m.Value) > ' ' {
		return m
	}
	m, invalid := r.anyMember(i, sep)
	if invalid {
		r.repairKey(note{offset: m.Value, kind: RepairInvalidUnicode}, "an invalid key")
	}
	return m
}

// IntKey parses the key of the value at i. As in encoding/json, only a signed type takes a sign.
func IntKey[T Integer](r *Reader, key string, i int) T {
	digits, negative := key, false
	if unsigned := ^T(0) > 0; !unsigned && key != "" && (key[0] == '-' || key[0] == '+') {
		digits, negative = key[1:], key[0] == '-'
	}
	abs, err := strconv.ParseUint(digits, 10, 64)
	n, ok := signed[T](abs, negative)
	if err != nil || !ok {
		panic(r.fail(i, ErrType, "a key that is "+describeInteger[T](), "the key "+strconv.Quote(shorten(key))))
	}
	return n
}

// TextKey parses the key of the value at i into v.
func (r *Reader) TextKey(v encoding.TextUnmarshaler, key string, i int) {
	if err := v.UnmarshalText([]byte(key)); err != nil {
		panic(r.fail(i, hookError{err}, "a valid key", "the key "+strconv.Quote(shorten(key))))
	}
}

// Put stores the member whose value ends at i.
func Put[M ~map[K]V, K comparable, V any](r *Reader, m M, key K, v V, i int) {
	n := len(m)
	entry := sizeOf[K]() + sizeOf[V]() + 1
	switch {
	case n == 0:
		r.charge(i, mapGroup*entry)
	case n >= mapGroup:
		r.charge(i, 2*entry)
	}
	if m[key] = v; len(m) == n {
		r.duplicate(i)
	}
}

// Drop removes the key of the absent value that ends at i.
func Drop[M ~map[K]V, K comparable, V any](r *Reader, m M, key K, i int) {
	if _, ok := m[key]; ok {
		r.duplicate(i)
		delete(m, key)
	}
}

// Any reads a value as encoding/json does into an empty interface.
func (r *Reader) Any(i int) (any, int) {
	i, absent := r.Absent(i, 0)
	if absent {
		return nil, i
	}
	switch r.in.at(i) {
	case '{':
		return r.anyObject(i)
	case '[':
		return r.anyArray(i)
	case 't', 'f':
		return r.Bool(i, 0)
	case '"':
		r.charge(i, boxCost)
		return r.String(i, 0)
	default:
		r.charge(i, boxCost)
		return r.Float64(i, 0)
	}
}

func (r *Reader) anyObject(i int) (any, int) {
	object := NewMap(r, i, &r.objects)
	m := r.FirstEntry(i)
	for ; m.More(); m = r.NextEntry(i) {
		var v any
		v, i = r.Any(m.Value)
		Put(r, object, m.Key, v, i)
	}
	return object, r.Leave(m.Value)
}

func (r *Reader) anyArray(i int) (any, int) {
	r.charge(i, sliceCost)
	elements := []any{}
	list, i := r.Array(i)
	for ; list.More(); list, i = r.Next(list, i) {
		if n := len(elements); n == cap(elements) {
			r.charge(i, max(n, 1)*sizeOf[any]())
			elements = append(make([]any, 0, max(2*n, 1)), elements...)
		}
		var v any
		v, i = r.Any(i)
		elements = append(elements, v)
	}
	return elements, i
}
