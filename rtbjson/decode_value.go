package rtbjson

import (
	"encoding"
	"encoding/base64"
	"reflect"
	"strconv"
	"time"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/jsonrt"
)

// value reads the value at i into p. Each case takes the usual spelling of its type,
// and leaves all others to unusualValue.
func (d *decoder) value(plan *decodePlan, p address, i int) int {
	in := d.Input
	c := in.At(i)
	for plan.op == decodePointer {
		if c == 'n' || c == '"' && d.repairs && d.standsForAbsent(plan, i) {
			return d.unusualValue(plan, p, i)
		}
		if *as[address](p) == nil {
			*as[address](p) = d.take(plan.stock, i)
		}
		plan, p = plan.elem, *as[address](p)
	}

	switch plan.op {
	case decodeString:
		if c == '"' {
			*as[string](p), i = d.stringValue(i)
			return i
		}
	case decodeInt8, decodeInt16, decodeInt32, decodeInt64:
		if n, end := in.Digits(i); in.IsShortInteger(i, end) && n <= plan.max {
			storeInteger(plan.op, p, n)
			return end
		}
	case decodeFloat64:
		if f, end, ok := in.ShortDecimal(i); ok {
			*as[float64](p) = f
			return end
		}
	case decodeBool:
		if value, next, ok := in.Bool(i); ok {
			*as[bool](p) = value
			return next
		}
	case decodeRaw:
		return d.raw(as[[]byte](p), i)
	case decodeTime:
		if end := in.RunEnd(i + 1); c == '"' && in.At(end) == '"' {
			if t, ok := d.CommonTime(in.Text(i+1, end)); ok {
				*as[time.Time](p) = t
				return end + 1
			}
		}
		return d.callJSONHook(plan, p, i)
	case decodeStruct:
		if c == '{' {
			return d.object(plan, p, i)
		}
	case decodeSlice:
		if c == '[' {
			return d.slice(plan, as[sliceHeader](p), i)
		}
	case decodeArray:
		if c == '[' {
			return d.array(plan, p, i)
		}
	case decodeMap:
		if c == '{' {
			return d.mapping(plan, p, i)
		}
	case decodeInterface:
		return d.intoInterface(plan, p, i)
	case decodeJSONHook:
		return d.callJSONHook(plan, p, i)
	case decodeQuoted:
		return d.quoted(plan, p, i)
	}
	return d.unusualValue(plan, p, i)
}

func storeInteger(op decodeOp, p address, n uint64) {
	switch op {
	case decodeInt64:
		*as[uint64](p) = n
	case decodeInt8:
		*as[uint8](p) = uint8(n)
	case decodeInt32:
		*as[uint32](p) = uint32(n)
	default:
		*as[uint16](p) = uint16(n)
	}
}

func startsNumber(c byte) bool { return c == '-' || c-'0' < 10 }

// unusualValue reads a null, a rare spelling, or a value that does not fit.
func (d *decoder) unusualValue(plan *decodePlan, p address, i int) int {
	switch c := d.Input.At(i); {
	case d.Input.IsNull(i):
		if kind := plan.typ.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface {
			valueAt(plan.typ, p).SetZero()
		}
		return i + len("null")
	case startsNumber(c) && plan.op.isNumeric():
		if end := d.Skip(i); d.storeNumber(plan, p, i, end) {
			return end
		}
	case c == '"' && plan.op == decodeTextHook:
		return d.callTextHook(plan, p, i)
	case c == '"' && plan.op == decodeNumber:
		return d.delegate(plan, p, i)
	case c == '"' && plan.op == decodeSlice && plan.typ.Elem().Kind() == reflect.Uint8:
		return d.base64(as[[]byte](p), i)
	}
	if d.config.PathErrors {
		return d.repair(plan, p, i)
	}
	return d.mismatch(plan, i)
}

// storeNumber stores the number from i up to end, and reports whether it fits.
func (d *decoder) storeNumber(plan *decodePlan, p address, i, end int) bool {
	switch text := d.Input.Text(i, end); plan.op {
	case decodeNumber:
		*as[string](p) = d.own(text)
	case decodeFloat32, decodeFloat64:
		f, err := strconv.ParseFloat(text, 8*int(plan.size))
		if err != nil {
			return false
		}
		storeFloat(plan.op, p, f)
	default:
		return parseInteger(plan, p, text)
	}
	return true
}

func storeFloat(op decodeOp, p address, f float64) {
	if op == decodeFloat32 {
		*as[float32](p) = float32(f)
	} else {
		*as[float64](p) = f
	}
}

// parseInteger stores the integer that text spells, and reports whether there is one that fits.
func parseInteger(plan *decodePlan, p address, text string) bool {
	var n uint64
	var err error
	if isSigned(plan.typ.Kind()) {
		var signed int64
		signed, err = strconv.ParseInt(text, 10, 8*int(plan.size))
		n = uint64(signed)
	} else {
		n, err = strconv.ParseUint(text, 10, 8*int(plan.size))
	}
	if err == nil {
		storeInteger(plan.op, p, n)
	}
	return err == nil
}

// stringValue returns the caller's copy of the string at i.
func (d *decoder) stringValue(i int) (string, int) {
	s, next, invalid := d.ownString(i)
	if invalid {
		d.note(i, jsonrt.RepairInvalidUnicode, "")
	}
	return s, next
}

// ownString also reports whether the string had invalid Unicode.
func (d *decoder) ownString(i int) (s string, next int, invalid bool) {
	if end := d.Input.RunEnd(i + 1); d.Input.At(end) == '"' && d.text.fits(end-i-1) {
		return d.text.pack(d.Input.Text(i+1, end)), end + 1, false
	}
	s, next, invalid = d.Unquote(i)
	return d.own(s), next, invalid
}

// raw does what RawMessage.UnmarshalJSON does, which reuses the capacity that it has.
func (d *decoder) raw(message *[]byte, i int) int {
	end := d.Skip(i)
	if cap(*message) == 0 {
		*message = mem.AsBytes(d.own(d.Input.Text(i, end))) // no string shares these bytes
	} else {
		*message = append((*message)[:0], d.Input.Text(i, end)...)
	}
	return end
}

func (d *decoder) base64(target *[]byte, i int) int {
	text, next, _ := d.Unquote(i)
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		*target = decoded
	} else {
		d.save(i, err, "a base64 string")
	}
	return next
}

const acceptedValue = "a value that its type accepts"

func (d *decoder) callJSONHook(plan *decodePlan, p address, i int) int {
	d.check()
	end := d.Skip(i)
	if err := box(plan.pointer, p).(Unmarshaler).UnmarshalJSON(d.data[i:end:end]); err != nil {
		d.fail(i, err, acceptedValue)
	}
	return end
}

func (d *decoder) callTextHook(plan *decodePlan, p address, i int) int {
	d.check()
	s, next, invalid := d.Unquote(i)
	text := d.data[i+1 : next-1 : next-1]
	if invalid || len(s) != len(text) {
		text = []byte(s)
	}
	if invalid {
		d.note(i, jsonrt.RepairInvalidUnicode, "")
	}
	if err := box(plan.pointer, p).(encoding.TextUnmarshaler).UnmarshalText(text); err != nil {
		d.fail(i, err, acceptedValue)
	}
	return next
}

// quoted reads a field that has the tag option "string". Only an integer is common.
func (d *decoder) quoted(plan *decodePlan, p address, i int) int {
	if in, inner := d.Input, plan.elem; in.At(i) == '"' && decodeInt8 <= inner.op && inner.op <= decodeInt64 {
		if end := in.RunEnd(i + 1); in.At(end) == '"' && startsNumber(in.At(i+1)) && parseInteger(inner, p, in.Text(i+1, end)) {
			return end + 1
		}
	}
	return d.delegate(plan, p, i)
}
