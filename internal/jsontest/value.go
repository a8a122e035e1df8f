package jsontest

import (
	"encoding/json"
	"errors"
	"flag"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed, unless -rapid.seed names another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := errors.Join(seed.Set("1"), flag.Set("rapid.nofailfile", "true")); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Value draws a T that JSON can hold. Any exported field may be set, but for
// those that JSON leaves out.
func Value[T any](t *rapid.T) *T {
	v := new(T)
	filler{T: t}.fill(reflect.ValueOf(v).Elem(), 0)
	return v
}

// FullValue is [Value] with every field set, since chance seldom reaches the deepest.
func FullValue[T any](t *rapid.T) *T {
	v := new(T)
	filler{T: t, full: true}.fill(reflect.ValueOf(v).Elem(), 0)
	return v
}

type filler struct {
	*rapid.T
	full bool
}

// maxDepth ends the recursion of recursive types.
const maxDepth = 9

var (
	texts = rapid.OneOf(
		rapid.StringMatching(`[a-z0-9./-]{0,40}`),
		rapid.String(),
		rapid.StringOf(rapid.SampledFrom([]rune("ab\"\\/\b\f\n\r\t\x00\x1f\x7f<&é\u2028\ufffd😀"))),
		rapid.Map(rapid.IntRange(0, 600), func(n int) string { return strings.Repeat("x", n) }),
	)
	floats = rapid.OneOf(
		rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64),
		rapid.Map(rapid.IntRange(-1e9, 1e9), func(n int) float64 { return float64(n) / 1e4 }),
	)
	rawTexts = rapid.SampledFrom([]json.RawMessage{
		[]byte(`{}`), []byte(`[]`), []byte(`{"n":9007199254740993,"s":"a\/\u00e9\""}`),
		[]byte(`{"a":[1.10,{"b":null},true,false,-0,1E+2]}`), []byte(`"text"`), []byte(`0`),
	})
	unknownTexts = rapid.SampledFrom([]json.RawMessage{[]byte(`{"x-one":1}`), []byte(`{"x-é":{"id":[null]},"":"\n"}`)})
	numbers      = rapid.SampledFrom([]json.Number{"0", "-1", "1.50", "1e400", "25000000000000000000"})
	times        = rapid.Custom(func(t *rapid.T) time.Time {
		nanos := rapid.Int64Range(0, 999).Draw(t, "fraction") * rapid.SampledFrom([]int64{0, 1, 1e3, 1e6}).Draw(t, "unit")
		instant := time.Unix(rapid.Int64Range(-6e10, 2e11).Draw(t, "seconds"), nanos)
		if minutes := rapid.IntRange(-14*60, 14*60).Draw(t, "zone"); minutes%3 != 0 {
			return instant.In(time.FixedZone("", 60*minutes))
		}
		return instant.UTC()
	})
)

func (t filler) fill(v reflect.Value, depth int) {
	switch p := v.Addr().Interface().(type) {
	case *json.RawMessage:
		*p = rawTexts.Draw(t.T, "raw")
	case *json.Number:
		*p = numbers.Draw(t.T, "number")
	case *time.Time:
		*p = times.Draw(t.T, "time")
	case *any:
		kinds := []any{"", 0.0, false, []any{}, map[string]any{}}
		held := reflect.New(reflect.TypeOf(rapid.SampledFrom(kinds).Draw(t.T, "kind"))).Elem()
		t.fill(held, depth+1)
		*p = held.Interface()
	default:
		t.fillByKind(v, depth)
	}
}

func (t filler) fillByKind(v reflect.Value, depth int) {
	count := func() int { return rapid.IntRange(0, min(2, max(maxDepth-depth, 0))).Draw(t.T, "count") }
	switch {
	case v.CanInt():
		v.SetInt(rapid.Int64().Draw(t.T, "int"))
	case v.CanUint():
		v.SetUint(rapid.Uint64().Draw(t.T, "uint"))
	case v.CanFloat():
		if f := floats.Draw(t.T, "float"); !v.OverflowFloat(f) {
			v.SetFloat(f)
		}
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t.T, "bool"))
	case reflect.String:
		v.SetString(texts.Draw(t.T, "string"))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		t.fill(v.Elem(), depth+1)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			n := count()
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			t.fill(v.Index(i), depth+1)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range count() {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			t.fill(key, depth+1)
			t.fill(elem, depth+1)
			v.SetMapIndex(key, elem)
		}
	case reflect.Struct:
		t.fillStruct(v, depth)
	}
}

func (t filler) fillStruct(v reflect.Value, depth int) {
	for field, value := range v.Fields() {
		switch {
		case field.Anonymous && value.Kind() == reflect.Struct && !field.IsExported():
			t.fillStruct(value, depth)
		case !value.CanSet() || depth >= maxDepth || !t.full && !rapid.Bool().Draw(t.T, field.Name):
		case field.Tag.Get("rtb") == "unknown":
			value.SetBytes(unknownTexts.Draw(t.T, "unknown"))
		case field.Tag.Get("json") != "-":
			t.fill(value, depth)
		}
	}
}
