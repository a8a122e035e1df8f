// Package verify compares a contender's results with the reference.
package verify

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"
)

// Diff describes the first difference between two decoded values, or returns
// nil. Their types may be distinct, if one is a copy of the other.
//
// It forgives what means the same in JSON: an empty slice or map for a nil one,
// and any spelling of raw JSON. Fields that JSON does not see are ignored.
func Diff(got, want any) error {
	if d := diff(reflect.ValueOf(got), reflect.ValueOf(want)); d != nil {
		return d
	}
	return nil
}

type difference struct{ path, got, want string }

func (d *difference) Error() string {
	path := strings.TrimPrefix(d.path, ".")
	if path == "" {
		path = "the document"
	}
	return fmt.Sprintf("%s is %s, want %s", path, d.got, d.want)
}

func (d *difference) under(step string) *difference {
	d.path = step + d.path
	return d
}

func differ(got, want reflect.Value) *difference {
	return &difference{got: describe(got), want: describe(want)}
}

func describe(v reflect.Value) string {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid():
		return "absent"
	case v.Kind() == reflect.String, isRaw(v):
		return fmt.Sprintf("%.40q", v)
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Map:
		return fmt.Sprintf("of length %d", v.Len())
	case v.Kind() == reflect.Struct && v.Type() != timeType:
		return "an object"
	case v.CanInt():
		return fmt.Sprint(v.Int())
	}
	return fmt.Sprint(v)
}

var timeType = reflect.TypeFor[time.Time]()

func isRaw(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
}

func diff(got, want reflect.Value) *difference {
	if got.Kind() != want.Kind() {
		return differ(got, want)
	}
	var same bool
	switch want.Kind() {
	case reflect.Invalid:
		same = true
	case reflect.Pointer, reflect.Interface:
		return diff(got.Elem(), want.Elem())
	case reflect.Struct:
		if want.Type() != timeType {
			return diffStruct(got, want)
		}
		same = got.Interface().(time.Time).Equal(want.Interface().(time.Time))
	case reflect.Slice:
		if !isRaw(want) {
			return diffSlice(got, want)
		}
		same = sameRaw(got.Bytes(), want.Bytes())
	case reflect.Map:
		return diffMap(got, want)
	default:
		same = got.Convert(want.Type()).Equal(want)
	}
	if same {
		return nil
	}
	return differ(got, want)
}

func diffStruct(got, want reflect.Value) *difference {
	gotFields, wantFields := jsonFields(got.Type()), jsonFields(want.Type())
	if len(gotFields) != len(wantFields) {
		return &difference{got: "a " + got.Type().String(), want: "the fields of " + want.Type().String() + " (run go generate)"}
	}
	for i, field := range wantFields {
		if d := diff(got.Field(gotFields[i].index), want.Field(field.index)); d != nil {
			return d.under("." + field.key)
		}
	}
	return nil
}

func diffSlice(got, want reflect.Value) *difference {
	if got.Len() != want.Len() {
		return differ(got, want)
	}
	for i := range want.Len() {
		if d := diff(got.Index(i), want.Index(i)); d != nil {
			return d.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func diffMap(got, want reflect.Value) *difference {
	if got.Len() != want.Len() {
		return differ(got, want)
	}
	for key, value := range want.Seq2() {
		if d := diff(got.MapIndex(key), value); d != nil {
			return d.under(fmt.Sprint(".", key))
		}
	}
	return nil
}

type jsonField struct {
	index int
	key   string
}

var fieldCache sync.Map // of reflect.Type to []jsonField

func jsonFields(t reflect.Type) []jsonField {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]jsonField)
	}
	var fields []jsonField
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && key != "-" {
			fields = append(fields, jsonField{field.Index[0], key})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
