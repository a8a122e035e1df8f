// Package jsontest holds what the property tests of the codecs share: random Go
// values, other spellings of a document, and a comparison that ignores spelling.
package jsontest

import (
	"bytes"
	"encoding/json"
	"math/big"
	"reflect"
)

// Equivalent reports whether a and b are JSON, and differ at most in key order,
// white space and the spelling of numbers and strings.
func Equivalent(a, b []byte) bool {
	x, okA := parse(a)
	y, okB := parse(b)
	return okA && okB && reflect.DeepEqual(normalise(x), normalise(y))
}

func parse(text []byte) (v any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid(text) && decoder.Decode(&v) == nil
	return v, ok
}

func normalise(v any) any {
	switch v := v.(type) {
	case json.Number:
		if n, ok := new(big.Rat).SetString(string(v)); ok {
			return json.Number(n.RatString())
		}
	case []any:
		for i := range v {
			v[i] = normalise(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = normalise(v[key])
		}
	}
	return v
}
