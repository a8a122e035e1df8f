package rtbjson

import (
	"encoding/json"
	"reflect"
	"strings"
)

// encoding/json goes on after a value of the wrong type, and returns the first such
// fault at the end. It stops at an error from a type's own method.

// stop abandons the document. [decoder.run] recovers.
func (d *decoder) stop(err error) {
	d.fatal = err
	panic(err)
}

// fail stops at err, which the value at i caused.
func (d *decoder) fail(i int, err error, want string) {
	d.check()
	if d.config.PathErrors {
		d.stop(d.Fault(i, err, want, ""))
	}
	d.stop(d.inContext(err))
}

// save keeps err for the end, if it is the first.
func (d *decoder) save(i int, err error, want string) {
	if d.config.PathErrors {
		d.fail(i, err, want)
	}
	if d.saved == nil {
		d.saved = d.inContext(err)
	}
}

func (d *decoder) saveMismatch(value string, t reflect.Type, offset int) {
	if d.saved == nil {
		d.saved = d.inContext(&UnmarshalTypeError{Value: value, Type: t, Offset: int64(offset)})
	}
}

// mismatch skips the value at i, which does not fit its plan.
func (d *decoder) mismatch(plan *decodePlan, i int) int {
	end := d.Skip(i)
	if d.saved != nil {
		return end
	}
	value, offset := "number", end
	switch d.Input.At(i) {
	case '{':
		value, offset = "object", i+1
	case '[':
		value, offset = "array", i+1
	case '"':
		value = "string"
	case 't', 'f':
		value = "bool"
	default:
		if plan.op.isNumeric() {
			value += " " + d.Input.Text(i, end)
		}
	}
	t := plan.typ
	if plan.op == decodeTextHook {
		t = plan.shown
	}
	d.saveMismatch(value, t, offset)
	return end
}

// inContext adds the open fields to an [UnmarshalTypeError]. Other errors stay as they are.
func (d *decoder) inContext(err error) error {
	mismatch, ok := err.(*UnmarshalTypeError) //nolint:errorlint // encoding/json leaves a wrapped one alone too
	if !ok || len(d.trail) == 0 {
		return err
	}
	var names []string
	for _, m := range d.trail {
		names = append(append(names, m.field.embeds...), m.field.key)
	}
	if mismatch.Field != "" {
		names = append(names, mismatch.Field)
	}
	mismatch.Struct, mismatch.Field = d.trail[len(d.trail)-1].parent.Name(), strings.Join(names, ".")
	return err
}

// carrierOf returns the struct in which [decoder.delegate] hands over a value of type t.
func carrierOf(t reflect.Type, options string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{
		{Name: "V", Type: t, Tag: reflect.StructTag(`json:"` + options + `"`)},
		{Name: "Reached", Type: reflect.TypeFor[bool]()},
	})
}

// delegate has encoding/json read a scalar inside a string, whose rules are many and
// seldom needed. A second member shows whether it went on after a fault.
func (d *decoder) delegate(plan *decodePlan, p address, i int) int {
	const before, after = `{"V":`, `,"Reached":true}`
	d.check()
	end := d.Skip(i)
	target, carrier := valueAt(plan.typ, p), reflect.New(plan.carrier).Elem()
	carrier.Field(0).Set(target)
	err := json.Unmarshal([]byte(before+d.Input.Text(i, end)+after), carrier.Addr().Interface())
	target.Set(carrier.Field(0))

	if mismatch, ok := err.(*UnmarshalTypeError); ok { //nolint:errorlint // as in inContext
		mismatch.Struct, mismatch.Field = "", strings.TrimPrefix(strings.TrimPrefix(mismatch.Field, "V"), ".")
		if carrier.Field(1).Bool() {
			mismatch.Offset += int64(i - len(before))
		}
	}
	switch want := "a " + plan.typ.String() + " in a string"; {
	case err == nil:
	case carrier.Field(1).Bool():
		d.save(i, err, want)
	default:
		d.fail(i, err, want)
	}
	return end
}
