package jsonrt

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"strconv"

	"github.com/rtbench/rtbench/internal/mem"
)

// A hookError is an error from a type's own marshaler or unmarshaler. It counts
// as [ErrType] too.
type hookError struct{ err error }

// Error quotes the message, which may repeat the input.
func (e hookError) Error() string {
	const limit = 200
	message := e.err.Error()
	return ErrType.Error() + " (" + strconv.Quote(message[:min(len(message), limit)]) + ")"
}

func (e hookError) Unwrap() []error { return []error{ErrType, e.err} }

// UnmarshalJSONInto hands the value at i, even a null, to v.
func (r *Reader) UnmarshalJSONInto(v json.Unmarshaler, i int) int {
	i = r.in.space(i)
	end := r.Skip(i)
	if err := v.UnmarshalJSON(r.buffer[i:end:end]); err != nil {
		panic(r.mismatch(i, hookError{err}, "a value that its type accepts"))
	}
	return end
}

// UnmarshalQuotedJSONInto is [Reader.UnmarshalJSONInto] for the tag option "string":
// v gets the text inside the string at i, or a null.
func (r *Reader) UnmarshalQuotedJSONInto(v json.Unmarshaler, i int) int {
	if i = r.in.space(i); r.in.quad(i) == nullQuad {
		return r.UnmarshalJSONInto(v, i)
	}
	if r.in.at(i) != '"' || r.in.pair(i) == emptyStringPair {
		panic(r.mismatch(i, ErrType, "a value in a string"))
	}
	text, next := r.String(i, 0)
	if err := v.UnmarshalJSON(mem.AsBytes(text)); err != nil {
		panic(r.mismatch(i, hookError{err}, "a value that its type accepts"))
	}
	return next
}

// UnmarshalTextInto hands the string at i to v. A null is skipped.
func (r *Reader) UnmarshalTextInto(v encoding.TextUnmarshaler, i int) int {
	return r.unmarshalText(v, i, 0)
}

// UnmarshalQuotedTextInto is [Reader.UnmarshalTextInto] for the tag option "string".
func (r *Reader) UnmarshalQuotedTextInto(v encoding.TextUnmarshaler, i int) int {
	return r.unmarshalText(v, i, Quoted)
}

func (r *Reader) unmarshalText(v encoding.TextUnmarshaler, i int, flags Flags) int {
	text, next, present := r.stringSlow(i, flags)
	if present {
		if err := v.UnmarshalText(mem.AsBytes(text)); err != nil {
			panic(r.mismatch(r.in.space(i), hookError{err}, "a string that its type accepts"))
		}
	}
	return next
}

// Bytes reads a base64 string or an array of integers. Null is nil.
func (r *Reader) Bytes(i int) ([]byte, int) {
	i, absent := r.Absent(i, 0)
	switch {
	case absent:
		return nil, i
	case r.in.at(i) == '[':
		return r.byteArray(i)
	case r.in.at(i) == '"':
		text, next := r.String(i, 0)
		out := r.reserveTextUpTo(i, 0, base64.StdEncoding.DecodedLen(len(text))+1)
		if out, err := base64.StdEncoding.AppendDecode(out, mem.AsBytes(text)); err == nil {
			return r.keepText(out), next
		}
	}
	panic(r.mismatch(i, ErrType, "a base64 string"))
}

func (r *Reader) byteArray(i int) ([]byte, int) {
	out := []byte{} // on the heap, since an element may need the text slab
	list, i := r.Array(i)
	for ; list.More(); list, i = r.Next(list, i) {
		var absent bool
		if i, absent = r.Absent(i, Element|Numeric); !absent {
			var b byte
			b, i = Int[byte](r, i, 0)
			out = append(out, b)
		}
	}
	r.charge(i, cap(out))
	return out[:len(out):len(out)], i
}
