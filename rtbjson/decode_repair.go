package rtbjson

import (
	"encoding"
	"reflect"
	"strconv"

	"github.com/rtbench/rtbench/jsonrt"
)

// note lists a repair of input that encoding/json takes too, if it is a chosen kind.
func (d *decoder) note(i int, kind jsonrt.RepairKind, name string) {
	if d.config.Repairs.Has(kind) {
		d.Note(i, kind, name)
	}
}

// keysSeen records which fields an object has had, if a repair needs to know.
type keysSeen struct {
	any     uint64           // by [member.bit]
	unusual map[*member]bool // whether the key was exact, for those that [decoder.unusualMember] read
}

// judgeKey decides about the value at i, whose key is m's. Without repairs, every value
// is merged into the field.
func (d *decoder) judgeKey(m *member, exact bool, seen *keysSeen, i int) (ignore, replace, duplicate bool) {
	byCase, byRepeat := d.config.Repairs.Has(jsonrt.RepairKeyCase), d.config.Repairs.Has(jsonrt.RepairDuplicateKey)
	if !byCase && !byRepeat {
		return false, false, false
	}
	wasExact, before := seen.unusual[m]
	if !before {
		before = seen.any&m.bit != 0
		wasExact = before
	}
	if seen.unusual == nil {
		seen.unusual = map[*member]bool{}
	}
	seen.any |= m.bit
	seen.unusual[m] = exact || wasExact

	if !exact {
		d.note(i, jsonrt.RepairKeyCase, m.field.key)
	}
	if byCase && (!exact || !wasExact) {
		return wasExact, before, false // the exact spelling wins
	}
	return false, before && byRepeat, before && byRepeat
}

// flags returns what the tags of the field at the cursor allow.
func (d *decoder) flags() jsonrt.Flags {
	if len(d.trail) == 0 {
		return 0
	}
	return d.trail[len(d.trail)-1].flags
}

// standsForAbsent reports whether the string at i is "", and so no value for plan.
func (d *decoder) standsForAbsent(plan *decodePlan, i int) bool {
	for plan.op == decodePointer {
		plan = plan.elem
	}
	return d.Input.Pair(i) == '"'|'"'<<8 && (plan.op.isNumeric() && plan.op != decodeNumber || plan.op == decodeSlice && plan.elem.typ.Kind() != reflect.Uint8)
}

// absentElement skips the element at i if a chosen repair leaves it out.
func (d *decoder) absentElement(elem *decodePlan, i int) (next int, absent bool) {
	switch {
	case d.Input.IsNull(i) && d.config.Repairs.Has(jsonrt.RepairNullElement) && !holdsNull(elem):
		return d.Absent(i, jsonrt.Element)
	case elem.op.isNumeric() && d.standsForAbsent(elem, i):
		return d.Absent(i, jsonrt.Numeric)
	}
	return i, false
}

func holdsNull(plan *decodePlan) bool {
	switch plan.op {
	case decodePointer, decodeSlice, decodeMap, decodeInterface, decodeRaw, decodeJSONHook:
		return true
	}
	return false
}

// repair reads a value that does not fit its plan with the runtime of generated
// decoders, which makes a chosen repair or else fails with a path.
func (d *decoder) repair(plan *decodePlan, p address, i int) (next int) {
	if d.standsForAbsent(plan, i) {
		return d.skipEmpty(plan, i)
	}
	flags := d.flags()
	switch plan.op {
	case decodeString:
		var s string
		s, next = d.String(i, d.stringFlags(plan))
		*as[string](p) = d.own(s)
	case decodeNumber:
		var s string
		s, next = d.Number(i, 0)
		*as[string](p) = d.own(s)
	case decodeBool:
		*as[bool](p), next = d.Bool(i, 0)
	case decodeFloat32:
		*as[float32](p), next = d.Float32(i, 0)
	case decodeFloat64:
		*as[float64](p), next = d.Float64(i, 0)
	case decodeInt8, decodeInt16, decodeInt32, decodeInt64:
		next = integerReaders[plan.typ.Kind()](&d.Reader, p, i, flags)
	case decodeTextHook:
		d.check()
		next = d.UnmarshalTextInto(box(plan.pointer, p).(encoding.TextUnmarshaler), i)
	case decodeStruct, decodeMap:
		next = d.Leave(d.First(i).Value) // only [] gets past this
		if plan.op == decodeMap && *as[address](p) == nil {
			valueAt(plan.typ, p).Set(reflect.MakeMap(plan.typ))
		}
	case decodeSlice, decodeArray:
		next = d.repairList(plan, p, i, flags)
	default:
		d.stop(d.Fault(i, jsonrt.ErrType, "a value that fits "+plan.typ.String(), ""))
	}
	return next
}

// stringFlags leaves out the flag CSV where it is that of a slice around the string.
func (d *decoder) stringFlags(plan *decodePlan) jsonrt.Flags {
	if len(d.trail) > 0 {
		if own := d.trail[len(d.trail)-1].plan; own == plan || own.op == decodePointer && own.elem == plan {
			return d.flags()
		}
	}
	return 0
}

// skipEmpty passes over the "" at i, which leaves the target as it is.
func (d *decoder) skipEmpty(plan *decodePlan, i int) (next int) {
	for plan.op == decodePointer {
		plan = plan.elem
	}
	if plan.op == decodeSlice {
		_, next = d.Array(i)
	} else {
		next, _ = d.Absent(i, jsonrt.Numeric)
	}
	return next
}

// repairList reads something other than an array into a slice or an array.
func (d *decoder) repairList(plan *decodePlan, p address, i int, flags jsonrt.Flags) int {
	target, elem := valueAt(plan.typ, p), plan.elem
	splittable := plan.op == decodeSlice && decodeString <= elem.op && elem.op <= decodeInt64
	if splittable && d.Splits(i, flags) {
		return d.split(plan, target, i, flags)
	}

	list, i := d.ArrayWith(i, flags)
	count := 0
	if list.More() {
		count = 1
	}
	if plan.op == decodeSlice {
		d.charge(count*int(elem.size), i)
		target.Set(reflect.MakeSlice(plan.typ, count, count))
		p = as[sliceHeader](p).data
	} else if target.SetZero(); count > target.Len() {
		d.TooMany(i)
	}
	if list.More() {
		_, i = d.Next(list, d.value(elem, p, i))
	}
	return i
}

// split reads the list in the string at i into a slice. A list without items is absent.
func (d *decoder) split(plan *decodePlan, target reflect.Value, i int, flags jsonrt.Flags) int {
	var words []string
	var numbers []int64
	var next int
	if plan.elem.op == decodeString {
		words, next = jsonrt.SplitStrings(&d.Reader, &d.words, i, flags)
	} else {
		numbers, next = jsonrt.SplitInts(&d.Reader, &d.numbers, i, flags)
	}
	if count := len(words) + len(numbers); count > 0 {
		d.charge(count*int(plan.elem.size), i)
		target.Set(reflect.MakeSlice(plan.typ, count, count))
	}
	for n, word := range words {
		target.Index(n).SetString(d.own(word))
	}
	for n, number := range numbers {
		if !parseInteger(plan.elem, addressOfValue(target.Index(n)), strconv.FormatInt(number, 10)) {
			d.stop(d.Fault(i, jsonrt.ErrRange, "integers that fit "+plan.elem.typ.Kind().String(), ""))
		}
	}
	return next
}

var integerReaders = [...]func(r *jsonrt.Reader, p address, i int, flags jsonrt.Flags) int{
	reflect.Int: readInteger[int], reflect.Int8: readInteger[int8], reflect.Int16: readInteger[int16],
	reflect.Int32: readInteger[int32], reflect.Int64: readInteger[int64],
	reflect.Uint: readInteger[uint], reflect.Uint8: readInteger[uint8], reflect.Uint16: readInteger[uint16],
	reflect.Uint32: readInteger[uint32], reflect.Uint64: readInteger[uint64], reflect.Uintptr: readInteger[uintptr],
}

func readInteger[T jsonrt.Integer](r *jsonrt.Reader, p address, i int, flags jsonrt.Flags) (next int) {
	*as[T](p), next = jsonrt.Int[T](r, i, flags)
	return next
}
