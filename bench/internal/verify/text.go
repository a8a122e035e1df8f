package verify

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Equivalent reports whether two texts are JSON of the same meaning. Key order,
// white space and the spelling of strings and numbers may differ, and a null
// member counts as absent.
func Equivalent(a, b []byte) bool {
	x, okX := parse(a)
	y, okY := parse(b)
	return okX && okY && sameValue(x, y)
}

func sameRaw(a, b []byte) bool {
	orNull := func(raw []byte) []byte {
		if len(raw) == 0 {
			return []byte("null")
		}
		return raw
	}
	return bytes.Equal(a, b) || Equivalent(orNull(a), orNull(b))
}

func parse(text []byte) (v any, ok bool) {
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	ok = json.Valid(text) && dec.Decode(&v) == nil
	return v, ok
}

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		isNull := func(_ string, v any) bool { return v == nil }
		maps.DeleteFunc(a, isNull)
		maps.DeleteFunc(b, isNull)
		return ok && maps.EqualFunc(a, b, sameValue)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, sameValue)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && sameNumber(a, b)
	}
	return a == b
}

// sameNumber compares two integers by their digits, which a float64 may not hold.
func sameNumber(a, b json.Number) bool {
	if a == b {
		return true
	}
	if !strings.ContainsAny(string(a+b), ".eE") {
		return false
	}
	x, errX := a.Float64()
	y, errY := b.Float64()
	return errX == nil && errY == nil && x == y
}
