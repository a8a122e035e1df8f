package rtbjson

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/rtbench/rtbench/internal/mem"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/internal/simd"
	"github.com/rtbench/rtbench/jsonrt"
)

const null = "null"

// anyValue appends what an interface holds.
func (e *encoder) anyValue(b []byte, v any) []byte {
	if v == nil {
		return append(b, null...)
	}
	plan := e.codec.encodePlans.planFor(v)
	_, data := unbox(v)
	switch {
	case !plan.pointerShaped:
		return e.value(b, plan, data)
	case plan.op == encodePointer && data != nil && e.depth < cycleDepth:
		e.depth++
		b = e.value(b, plan.elem, data)
		e.depth--
		return b
	}
	return e.value(b, plan, addressOf(new(data)))
}

// value appends the value at p.
func (e *encoder) value(b []byte, plan *encodePlan, p address) []byte {
	switch plan.op {
	case encodeString:
		return appendString(b, *as[string](p))
	case encodeInt8:
		return jsonrt.AppendInt(b, int64(*as[int8](p)))
	case encodeInt16:
		return jsonrt.AppendInt(b, int64(*as[int16](p)))
	case encodeInt32:
		return jsonrt.AppendInt(b, int64(*as[int32](p)))
	case encodeInt64:
		return jsonrt.AppendInt(b, *as[int64](p))
	case encodeUint8:
		return jsonrt.AppendInt(b, int64(*as[uint8](p)))
	case encodeUint16:
		return jsonrt.AppendInt(b, int64(*as[uint16](p)))
	case encodeUint32:
		return jsonrt.AppendInt(b, int64(*as[uint32](p)))
	case encodeUint64:
		return jsonrt.AppendUint(b, *as[uint64](p))
	case encodeFloat32:
		return e.float(b, plan, p, float64(*as[float32](p)))
	case encodeFloat64:
		return e.float(b, plan, p, *as[float64](p))
	case encodeBool:
		return strconv.AppendBool(b, *as[bool](p))
	case encodeNumber:
		return e.number(b, *as[Number](p))
	case encodeRaw:
		if text := *as[[]byte](p); text != nil {
			return e.marshaled(b, plan.shown, text)
		}
		return append(b, null...)
	case encodeTime:
		if out, err := jsonrt.AppendTime(b, *as[time.Time](p)); err == nil {
			return out
		}
		return e.callJSONHook(b, plan, p)
	case encodeBytes:
		return jsonrt.AppendBytes(b, *as[[]byte](p))
	case encodePointer:
		return e.pointer(b, plan, p)
	case encodeStruct:
		return e.object(b, plan, p)
	case encodeSlice:
		return e.slice(b, plan, p)
	case encodeArray:
		return e.elements(b, plan.elem, p, plan.typ.Len())
	case encodeMap:
		return e.mapping(b, plan, p)
	case encodeInterface:
		if plan.typ == anyType {
			return e.anyValue(b, *as[any](p))
		}
		return e.anyValue(b, valueAt(plan.typ, p).Interface())
	case encodeJSONHook:
		return e.callJSONHook(b, plan, p)
	case encodeTextHook:
		return e.callTextHook(b, plan, p)
	case encodeQuoted:
		return e.quoted(b, plan.elem, p)
	}
	e.fail(&UnsupportedTypeError{Type: plan.typ}, jsonrt.ErrType, "a value that JSON can hold", "a "+plan.typ.String())
	return b
}

// appendString appends s. Its '<', '>' and '&' are left to [encoder.output].
func appendString(b []byte, s string) []byte {
	if simd.Quote(b, s) {
		return b[:len(b)+len(s)+len(`""`)]
	}
	return appendOddString(b, s)
}

// appendOddString leaves invalid UTF-8 to encoding/json, whose engines spell the
// replacement character in different ways.
func appendOddString(b []byte, s string) []byte {
	if out, valid := rawjson.AppendEscaped(b, s); valid {
		return out
	}
	out := bytes.NewBuffer(b)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // every string has an encoding
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func (e *encoder) float(b []byte, plan *encodePlan, p address, f float64) []byte {
	// Between these bounds encoding/json writes plain decimals too, in both sizes.
	if abs := math.Abs(f); abs == 0 || 1e-5 < abs && abs < 1e20 {
		b, _ = jsonrt.AppendFloat(b, f, 8*int(plan.size))
		return b
	}
	var v any = f
	if plan.op == encodeFloat32 {
		v = float32(f)
	}
	text, err := json.Marshal(v)
	if err != nil {
		found := strconv.FormatFloat(f, 'g', -1, 64)
		e.fail(&UnsupportedValueError{Value: valueAt(plan.typ, p), Str: found}, jsonrt.ErrRange, "a finite number", found)
	}
	return append(b, text...)
}

func (e *encoder) number(b []byte, n Number) []byte {
	b, err := jsonrt.AppendNumber(b, string(n))
	if ours, ok := errors.AsType[*jsonrt.Error](err); ok {
		_, theirs := json.Marshal(n)
		e.fail(theirs, ours.Err, ours.Want, ours.Found)
	}
	return b
}

// quoted appends a scalar inside a string.
func (e *encoder) quoted(b []byte, plan *encodePlan, p address) []byte {
	if plan.op != encodeString {
		return append(e.value(append(b, '"'), plan, p), '"')
	}
	inner := appendString(nil, *as[string](p))
	if e.escapeHTML {
		inner = e.escapeForHTML(inner)
	}
	return appendString(b, mem.AsString(inner))
}

func (e *encoder) pointer(b []byte, plan *encodePlan, p address) []byte {
	target := *as[address](p)
	if target == nil {
		return append(b, null...)
	}
	if e.enter(plan.typ, p) {
		b = e.value(b, plan.elem, target)
		e.leave(plan.typ, p)
	}
	return b
}

func (e *encoder) slice(b []byte, plan *encodePlan, p address) []byte {
	h := as[sliceHeader](p)
	if h.data == nil {
		return append(b, null...)
	}
	if e.enter(plan.typ, p) {
		b = e.elements(b, plan.elem, h.data, h.len)
		e.leave(plan.typ, p)
	}
	return b
}

func (e *encoder) elements(b []byte, elem *encodePlan, first address, count int) []byte {
	start := len(b)
	switch elem.op {
	case encodeString:
		values := sliceAt[string](first, count)
		if end := simd.QuoteEach(b, values); end > 0 {
			return jsonrt.CloseArray(b[:end], start)
		}
		for _, s := range values {
			b = appendString(append(b, ','), s)
		}
	case encodeInt8:
		for _, n := range sliceAt[int8](first, count) {
			b = jsonrt.AppendInt(append(b, ','), int64(n))
		}
	case encodeInt64:
		for _, n := range sliceAt[int64](first, count) {
			b = jsonrt.AppendInt(append(b, ','), n)
		}
	default:
		for i := range count {
			if p := add(first, uintptr(i)*elem.size); elem.op == encodeStruct {
				b = e.object(append(b, ','), elem, p)
			} else {
				b = e.value(append(b, ','), elem, p)
			}
			if e.err != nil {
				e.inElement(i)
				return b
			}
		}
	}
	return jsonrt.CloseArray(b, start)
}

// receiver returns the value at p as one that has its type's methods, or nil for a nil
// pointer or interface.
func (plan *encodePlan) receiver(p address) any {
	if plan.pointer != (typeWord{}) {
		return box(plan.pointer, p)
	}
	if v := valueAt(plan.typ, p); !v.IsNil() {
		return v.Interface()
	}
	return nil
}

func (e *encoder) callJSONHook(b []byte, plan *encodePlan, p address) []byte {
	hook, ok := plan.receiver(p).(Marshaler)
	if !ok {
		return append(b, null...)
	}
	text, err := hook.MarshalJSON()
	if err != nil {
		e.hookFailed(plan.shown, jsonResult{err: err})
		return b
	}
	return e.marshaled(b, plan.shown, text)
}

// marshaled appends what a value of type t made of itself.
func (e *encoder) marshaled(b []byte, t reflect.Type, text []byte) []byte {
	out, err := jsonrt.AppendRaw(b, text)
	if err != nil || len(text) == 0 {
		e.hookFailed(t, jsonResult{text: text})
	}
	return out
}

func (e *encoder) callTextHook(b []byte, plan *encodePlan, p address) []byte {
	hook, ok := plan.receiver(p).(encoding.TextMarshaler)
	if !ok {
		return append(b, null...)
	}
	text, err := hook.MarshalText()
	if err != nil {
		e.hookFailed(plan.shown, textResult{err})
	}
	return appendString(b, mem.AsString(text))
}

// A jsonResult or a textResult repeats what a type's own method returned.
type (
	jsonResult struct {
		text []byte
		err  error
	}
	textResult struct{ err error }
)

func (r jsonResult) MarshalJSON() ([]byte, error) { return r.text, r.err }
func (r textResult) MarshalText() ([]byte, error) { return nil, r.err }

// hookFailed gets its error from encoding/json, since no other package can make a whole
// [MarshalerError]. The method of type t is not called again.
func (e *encoder) hookFailed(t reflect.Type, result any) {
	_, err := json.Marshal(result)
	if failure, ok := errors.AsType[*MarshalerError](err); ok {
		failure.Type = t
	} else {
		err = &MarshalerError{Type: t, Err: jsonrt.ErrSyntax}
	}
	e.fail(err, jsonrt.ErrType, "a value that can be marshaled", "one that cannot")
}
