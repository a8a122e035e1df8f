package jsonrt

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
)

// Generated encoders write a comma before every member and element, and turn the
// first one into the opening bracket afterwards: that needs no flag and no branch.

// CloseObject ends the object whose members were appended from start on.
func CloseObject(dst []byte, start int) []byte {
	if start == len(dst) {
		return append(dst, "{}"...)
	}
	dst[start] = '{'
	return append(dst, '}')
}

// CloseArray ends the array whose elements were appended from start on.
func CloseArray(dst []byte, start int) []byte {
	if start == len(dst) {
		return append(dst, "[]"...)
	}
	dst[start] = '['
	return append(dst, ']')
}

// AppendRaw appends JSON text without its white space, or fails if it is not
// one value. Empty text is null.
func AppendRaw(dst, text []byte) ([]byte, error) {
	// The scan's copy is the output, and its runs go behind that.
	if spare, half := dst[len(dst):cap(dst)], len(text)+padding; len(spare) >= 2*half {
		if end, v := scan(spare, spare[half:], text).skip(0, depthCeiling); v == compact && end == len(text) {
			return dst[:len(dst)+end], nil
		}
	}
	return appendRawSlow(dst, text)
}

func appendRawSlow(dst, text []byte) ([]byte, error) {
	switch i, v := check(text); {
	case v == compact:
		return append(dst, text...), nil
	case v == spaced:
		return rawjson.AppendCompact(dst, text), nil
	case len(text) == 0:
		return append(dst, "null"...), nil
	default:
		err := v.explain(string(text), nil, i, depthCeiling)
		err.Offset = -1
		return dst, err
	}
}

// AppendUnknown appends the members of a JSON object, each after a comma.
func AppendUnknown(dst, object []byte) ([]byte, error) {
	start := len(dst)
	dst, err := AppendRaw(dst, object)
	switch text := dst[start:]; {
	case err != nil:
		return dst, err
	case bytes.Equal(text, []byte("{}")) || bytes.Equal(text, []byte("null")):
		return dst[:start], nil
	case text[0] != '{':
		return dst, unencodable(ErrType, "an object of unknown members", describeValue(string(text)))
	}
	dst[start] = ','
	return dst[:len(dst)-1], nil
}

func unencodable(sentinel error, want, found string) error {
	return &Error{Offset: -1, Want: want, Found: found, Err: sentinel}
}

// CheckDepth fails if an encoder has recursed so deep that the value must be a cycle.
func CheckDepth(depth int) error {
	if depth > depthCeiling {
		return unencodable(ErrTooDeep, "at most "+strconv.Itoa(depthCeiling)+" levels", "more, or a cycle")
	}
	return nil
}

// InMember adds a key to the front of the path of an error from encoding.
func InMember(err error, key string) error { return within(err, appendKeyStep(nil, key)) }

// InElement adds an index to the front of the path of an error from encoding.
func InElement(err error, index int) error { return within(err, jsonpath.AppendIndex(nil, index)) }

func within(err error, step []byte) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Path = finishPath([]byte(jsonpath.Join(string(step), e.Path)))
	}
	return err
}
