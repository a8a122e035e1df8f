package jsonrt

import (
	"bytes"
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

// EqualRaw reports whether two JSON texts differ at most in white space. Empty
// text equals null.
func EqualRaw(a, b []byte) bool { return equalEncoded(a, b, AppendRaw) }

// EqualUnknown is [EqualRaw] for the unknown members of two objects.
func EqualUnknown(a, b []byte) bool { return equalEncoded(a, b, AppendUnknown) }

func equalEncoded(a, b []byte, encode func(dst, text []byte) ([]byte, error)) bool {
	if bytes.Equal(a, b) {
		return true
	}
	a, errA := encode(nil, a)
	b, errB := encode(nil, b)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// EqualAny compares values whose structure the generator cannot see.
func EqualAny(a, b any) bool { return reflect.DeepEqual(a, b) }

// IsZero reports whether *v is the zero value of its type, for the tag option "omitzero".
func IsZero[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }
