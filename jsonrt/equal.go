package jsonrt

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
)

// EqualPtr reports whether a and b are both nil or point to equal values.
func EqualPtr[T comparable](a, b *T) bool {
	return a == b || (a != nil && b != nil && *a == *b)
}

// EqualSlice is slices.Equal, except that nil (absent) differs from empty.
func EqualSlice[S ~[]T, T comparable](a, b S) bool {
	return (a == nil) == (b == nil) && slices.Equal(a, b)
}

// EqualRaw reports whether two JSON texts differ at most in white space, escapes
// and the order of keys. Empty text equals null.
func EqualRaw(a, b []byte) bool { return equalText(a, b, "null") }

// EqualUnknown is [EqualRaw] for the unknown members of two objects.
func EqualUnknown(a, b []byte) bool { return equalText(a, b, "{}") }

func equalText(a, b []byte, empty string) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var values [2]any
	for i, text := range [...][]byte{a, b} {
		if len(text) == 0 {
			text = []byte(empty)
		}
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if Check(text) != nil || decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(values[0], values[1])
}

// EqualAny compares values whose structure the generator cannot see.
func EqualAny(a, b any) bool { return reflect.DeepEqual(a, b) }

// EqualMarshaled is [EqualAny] for a type with a marshaler, which also counts
// values as equal if they give the same JSON.
func EqualMarshaled[T any](a, b *T) bool {
	if EqualAny(a, b) {
		return true
	}
	textA, errA := json.Marshal(a)
	textB, errB := json.Marshal(b)
	return errA == nil && errB == nil && EqualRaw(textA, textB)
}

// IsZero reports whether *v is the zero value of its type, for the tag option "omitzero".
func IsZero[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }
