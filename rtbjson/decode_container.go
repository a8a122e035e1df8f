package rtbjson

import (
	"reflect"
	"strconv"

	"github.com/rtbench/rtbench/jsonrt"
)

// noElements is where every empty slice points.
var noElements uint64

// firstElement opens the array at i, and moves to its first element or past its end.
func (d *decoder) firstElement(i int) (next int, more bool) {
	d.Enter(i)
	if i = d.Input.Space(i + 1); d.Input.At(i) == ']' {
		return d.Leave(i), false
	}
	return i, true
}

// slice reads the array at i. As in encoding/json, the elements that the slice has room
// for are merged into, even those beyond its length.
func (d *decoder) slice(plan *decodePlan, h *sliceHeader, i int) int {
	elem, lent, count := plan.elem, h.cap == 0, 0
	i, more := d.firstElement(i)
	for more {
		absent := false
		if d.repairs {
			i, absent = d.absentElement(elem, i)
		}
		if !absent {
			if h.cap == 0 {
				d.lend(plan.stock, h, i)
			} else if count >= h.cap {
				d.grow(plan, h, i)
			}
			count, i = d.elementsFrom(elem, h, count, i)
		}
		if d.Input.At(i) == ']' {
			i, more = d.Leave(i), false
		} else {
			i, more = d.NextElement(i)
		}
	}
	if h.len = min(count, h.cap); count == 0 {
		*h = sliceHeader{data: addressOf(&noElements)}
	} else if lent {
		d.reclaim(plan.stock, h)
	}
	return i
}

// elementsFrom reads the element at i into the slice, which has room for it at the index
// count. It goes on through those that are as simple and fit, and returns the new count.
func (d *decoder) elementsFrom(elem *decodePlan, h *sliceHeader, count, i int) (_, next int) {
	in, first := d.Input, count
	switch elem.op {
	case decodeString:
		for at := i; count < h.cap; at = i + 1 {
			end := in.RunEnd(at + 1)
			if in.At(at) != '"' || in.At(end) != '"' || !d.text.fits(end-at-1) {
				break
			}
			*as[string](add(h.data, uintptr(count)*2*wordSize)) = d.text.pack(in.Text(at+1, end))
			if count, i = count+1, end+1; in.At(i) != ',' {
				break
			}
		}
	case decodeInt8, decodeInt64:
		for at := i; count < h.cap; at = i + 1 {
			n, end := in.Digits(at)
			if !in.IsShortInteger(at, end) || n > elem.max {
				break
			}
			storeInteger(elem.op, add(h.data, uintptr(count)*elem.size), n)
			if count, i = count+1, end; in.At(i) != ',' {
				break
			}
		}
	case decodeStruct:
		for at := i; count < h.cap && in.At(at) == '{'; at = i + 1 {
			count++
			h.len = max(h.len, count)
			if i = d.object(elem, add(h.data, uintptr(count-1)*elem.size), at); in.At(i) != ',' {
				break
			}
		}
	}
	if count > first {
		h.len = max(h.len, count)
		return count, i
	}
	h.len = max(h.len, count+1)
	return count + 1, d.value(elem, add(h.data, uintptr(count)*elem.size), i)
}

// array reads into an array of fixed length. It drops extra elements, and zeroes missing ones.
func (d *decoder) array(plan *decodePlan, p address, i int) int {
	count, length := 0, plan.typ.Len()
	i, more := d.firstElement(i)
	for ; more; i, more = d.NextElement(i) {
		if count < length {
			i = d.value(plan.elem, add(p, uintptr(count)*plan.elem.size), i)
			count++
		} else {
			i = d.Skip(i)
		}
	}
	for ; count < length; count++ {
		valueAt(plan.elem.typ, add(p, uintptr(count)*plan.elem.size)).SetZero()
	}
	return i
}

// An entry is the place of a member of a map.
type entry struct {
	key          string // the caller's own
	quote, value int    // quote is 0 after the last member, and value is then past the object
}

// nextEntry reads the key after sep, which is '{' or ',' and should be at i.
func (d *decoder) nextEntry(i int, sep byte) entry {
	if i = d.Input.Space(i); sep == '{' && d.Input.At(d.Input.Space(i+1)) == '}' {
		i = d.Input.Space(i + 1)
	}
	if d.Input.At(i) == '}' {
		return entry{value: d.Leave(i)}
	}
	d.expect(sep, i)
	quote := d.Input.Space(i + 1)
	d.expect('"', quote)
	key, end, invalid := d.ownString(quote)
	e := entry{key, quote, d.afterKey(end)}
	if invalid {
		d.note(e.value, jsonrt.RepairInvalidUnicode, "")
	}
	return e
}

// What a map is charged against Config.MaxMemory, beside its keys and values. An entry
// counts twice, for the smaller tables that growth leaves behind.
const mapBytes, entryBytes = 48, 2

// chargeEntry accounts for the next entry of a map that has n.
func (d *decoder) chargeEntry(n int, keyAndValue uintptr, i int) {
	const group = 8 // the entries that a map allocates at once
	if n == 0 {
		d.charge(group*int(keyAndValue), i)
	} else if n >= group {
		d.charge(entryBytes*int(keyAndValue), i)
	}
}

// mapping reads the object at i into a map, which keeps the entries that it has.
func (d *decoder) mapping(plan *decodePlan, p address, i int) int {
	if plan.key.op == decodeString && plan.elem.typ == stringType {
		return fillMap(d, as[map[string]string](p), i, func(i int) (string, int) {
			if d.Input.At(i) == '"' {
				return d.stringValue(i)
			}
			s := d.take(stringStock, i)
			i = d.value(plan.elem, s, i)
			return *as[string](s), i
		})
	}
	if plan.key.op == decodeString && plan.elem.typ == anyType {
		return fillMap(d, as[map[string]any](p), i, d.anyValue)
	}
	if plan.key.op == decodeString && plan.elem.typ == rawType {
		return fillMap(d, as[map[string]RawMessage](p), i, func(i int) (message RawMessage, next int) {
			next = d.raw((*[]byte)(&message), i)
			return message, next
		})
	}
	return d.anyMapping(plan, valueAt(plan.typ, p), i)
}

// fillMap reads into the commonest maps without reflection.
func fillMap[V any](d *decoder, target *map[string]V, i int, read func(i int) (V, int)) int {
	d.Enter(i)
	if *target == nil {
		d.charge(mapBytes, i)
		*target = map[string]V{}
	}
	m, wasEmpty := *target, len(*target) == 0
	e := d.nextEntry(i, '{')
	for ; e.quote != 0; e = d.nextEntry(i, ',') {
		n := len(m)
		d.chargeEntry(n, stringStock.size+reflect.TypeFor[V]().Size(), e.value)
		if m[e.key], i = read(e.value); len(m) == n && wasEmpty {
			d.note(i, jsonrt.RepairDuplicateKey, "")
		}
	}
	return e.value
}

func (d *decoder) anyMapping(plan *decodePlan, m reflect.Value, i int) int {
	d.Enter(i)
	if m.IsNil() {
		d.charge(mapBytes, i)
		m.Set(reflect.MakeMap(plan.typ))
	}
	wasEmpty := m.Len() == 0
	key, value := reflect.New(plan.key.typ).Elem(), reflect.New(plan.elem.typ).Elem()
	keyAt, valueAt := addressOfValue(key), addressOfValue(value)
	e := d.nextEntry(i, '{')
	for ; e.quote != 0; e = d.nextEntry(i, ',') {
		if d.repairs && d.standsForAbsent(plan.elem, e.value) {
			i = d.skipEmpty(plan.elem, e.value)
			continue
		}
		n := m.Len()
		d.chargeEntry(n, key.Type().Size()+plan.elem.size, e.value)
		value.SetZero()
		if i = d.value(plan.elem, valueAt, e.value); !d.mapKey(plan.key, keyAt, e) {
			continue
		}
		if m.SetMapIndex(key, value); m.Len() == n && wasEmpty {
			d.note(i, jsonrt.RepairDuplicateKey, "")
		}
	}
	return e.value
}

// mapKey stores the key of e at p, and reports whether it fits.
func (d *decoder) mapKey(plan *decodePlan, p address, e entry) bool {
	switch {
	case plan.op == decodeString:
		*as[string](p) = e.key
	case !plan.op.isNumeric():
		valueAt(plan.typ, p).SetZero()
		d.value(plan, p, e.quote)
	case parseInteger(plan, p, e.key):
	case d.config.PathErrors:
		d.stop(d.Fault(e.value, jsonrt.ErrType, "a key that fits "+plan.typ.Kind().String(), describeKey(e.key)))
	default:
		d.saveMismatch("number "+e.key, plan.typ, e.quote+1)
		return false
	}
	return true
}

// intoInterface reads into what a pointer in the interface points to, or else replaces its value.
func (d *decoder) intoInterface(plan *decodePlan, p address, i int) int {
	empty := plan.typ.NumMethod() == 0
	if !empty || *as[any](p) != nil {
		held := valueAt(plan.typ, p).Elem()
		if held.Kind() == reflect.Pointer && !held.IsNil() && addressOfValue(held.Elem()) != p &&
			(d.Input.At(i) != 'n' || held.Elem().Kind() == reflect.Pointer) {
			return d.intoHeld(held, i)
		}
		if !empty {
			if startsNumber(d.Input.At(i)) {
				d.anyNumber(i) // encoding/json reports a number out of range first
			}
			return d.unusualValue(plan, p, i)
		}
	}
	v, next := d.anyValue(i)
	if v != nil || d.Input.At(i) == 'n' { // a number that is out of range changes nothing
		*as[any](p) = v
	}
	return next
}

func (d *decoder) intoHeld(pointer reflect.Value, i int) int {
	const maxHops = 100_000
	if d.hops++; d.hops > maxHops {
		d.stop(d.Fault(i, jsonrt.ErrTooDeep, "at most "+strconv.Itoa(maxHops)+" pointers in interfaces", "more, or a cycle"))
	}
	root := d.codec.decodePlans.planFor(pointer.Interface())
	if root.err != nil {
		d.stop(root.err)
	}
	i = d.value(root.plan, addressOfValue(pointer.Elem()), i)
	d.hops--
	return i
}

var (
	stringWord  = typeWordOf(stringType)
	numberWord  = typeWordOf(numberType)
	float64Plan = &decodePlan{op: decodeFloat64, size: 8, typ: reflect.TypeFor[float64]()}
	float64Word = typeWordOf(float64Plan.typ)
)

// anyValue reads a value for an empty interface.
func (d *decoder) anyValue(i int) (any, int) {
	switch c := d.Input.At(i); {
	case c == '"':
		p := d.take(stringStock, i)
		*as[string](p), i = d.stringValue(i)
		return box(stringWord, p), i
	case c == '{':
		var object map[string]any
		i = fillMap(d, &object, i, d.anyValue)
		return object, i
	case c == '[':
		return d.anyArray(i)
	case startsNumber(c):
		return d.anyNumber(i)
	}
	if value, next, ok := d.Input.Bool(i); ok {
		return value, next
	}
	return nil, d.Skip(i)
}

func (d *decoder) anyNumber(i int) (any, int) {
	if d.config.UseNumber {
		end, p := d.Skip(i), d.take(stringStock, i)
		*as[string](p) = d.own(d.Input.Text(i, end))
		return box(numberWord, p), end
	}
	p := d.take(scalarStocks[8], i)
	f, end, ok := d.Input.ShortDecimal(i)
	if *as[float64](p) = f; !ok {
		end = d.Skip(i)
		ok = d.storeNumber(float64Plan, p, i, end)
	}
	if ok {
		return box(float64Word, p), end
	}
	if d.config.PathErrors {
		d.stop(d.Fault(i, jsonrt.ErrRange, "a float of 64 bits", ""))
	}
	d.saveMismatch("number "+d.Input.Text(i, end), float64Plan.typ, end+1)
	return nil, end
}

func (d *decoder) anyArray(i int) (any, int) {
	const headerBytes, elementBytes = 24, 2 * 16 // an element is gathered first, and then copied
	d.charge(headerBytes, i)
	start := len(d.elements)
	i, more := d.firstElement(i)
	for ; more; i, more = d.NextElement(i) {
		d.charge(elementBytes, i)
		var v any
		v, i = d.anyValue(i)
		d.elements = append(d.elements, v)
	}
	gathered := d.elements[start:]
	array := make([]any, len(gathered))
	copy(array, gathered)
	clear(gathered)
	d.elements = d.elements[:start]
	return array, i
}
