package openrtb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// usualPathSteps is how long a path may be before its steps leave the stack.
const usualPathSteps = 8

// GetExt returns the text of the value at path inside ext, or nil if there is
// none. The result is a slice of ext, and getting it does not allocate.
//
// A path is written as in errors: keys joined by dots, with array indexes and
// awkward keys in brackets, as in `prebid.bidders[0]["example.com"]`. A quoted key
// may have the escapes of JSON or of Go. Keys match in their exact letter case,
// and of two equal keys the last counts.
//
// It is an error if the path or ext is malformed.
func GetExt(ext json.RawMessage, path string) (json.RawMessage, error) {
	var buf [usualPathSteps]jsonpath.Step
	steps, err := checkEdit(buf[:0], ext, path)
	if err != nil {
		return nil, err
	}
	return steps.Get(ext), nil
}

// SetExt returns a copy of ext that has value at path (see [GetExt]). Every other
// member keeps its text and its place, and ext is not written to.
//
// The value is encoded by encoding/json, but a json.RawMessage is taken as it
// is. Missing objects on the way are created, and the index one past the end of
// an array appends. A value of another type on the way is an [ErrType], and a
// higher index an [ErrRange]. With any error the result is ext itself.
func SetExt(ext json.RawMessage, path string, value any) (json.RawMessage, error) {
	var buf [usualPathSteps]jsonpath.Step
	steps, err := checkEdit(buf[:0], ext, path)
	if err != nil {
		return ext, err
	}
	text, err := encodeExtValue(value)
	if err == nil {
		text, err = withValueAt(ext, steps, 0, text)
	}
	if err != nil {
		return ext, fmt.Errorf("openrtb: set ext path %q: %w", path, err)
	}
	return text, nil
}

// DeleteExt returns ext without the value at path (see [GetExt]), under every
// copy of a repeated key. Every other member keeps its text, and ext is not
// written to. If there is no such value, or an error, the result is ext itself.
func DeleteExt(ext json.RawMessage, path string) (json.RawMessage, error) {
	var buf [usualPathSteps]jsonpath.Step
	steps, err := checkEdit(buf[:0], ext, path)
	if err != nil {
		return ext, err
	}
	return withoutValueAt(ext, steps), nil
}

// checkEdit appends the steps of path to steps, if both path and ext are sound.
func checkEdit(steps jsonpath.Path, ext []byte, path string) (jsonpath.Path, error) {
	steps, err := jsonpath.Parse(steps, path)
	if slices.Contains(steps, jsonpath.Step{Kind: jsonpath.EveryElement}) {
		err = errors.New("[] leads to many values; give an index")
	}
	if err == nil && len(ext) > 0 {
		err = jsonrt.Check(ext)
	}
	if err != nil {
		return nil, fmt.Errorf("openrtb: ext path %q: %w", path, err)
	}
	return steps, nil
}

func encodeExtValue(value any) ([]byte, error) {
	switch v := value.(type) {
	case json.RawMessage:
		return v, jsonrt.Check(v)
	case string:
		return rawjson.AppendString(make([]byte, 0, len(v)+len(`""`)), v), nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return rawjson.Trim(text.Bytes()), err
}

// withValueAt returns text, the value that steps[:depth] lead to, with value at
// the end of the remaining steps.
func withValueAt(text []byte, steps jsonpath.Path, depth int, value []byte) ([]byte, error) {
	if depth == len(steps) {
		return value, nil
	}
	step := steps[depth]
	want, blank := rawjson.Object, "{}"
	if step.Kind == jsonpath.Element {
		want, blank = rawjson.Array, "[]"
	}
	switch found := rawjson.KindOf(text); {
	case found == want:
	case len(text) == 0, found == rawjson.Null, found == rawjson.Array && rawjson.Empty(text):
		text = []byte(blank)
	default:
		return nil, fmt.Errorf("%w: %s is %v, not %v", ErrType, steps[:depth].AppendTo([]byte("ext")), found, want)
	}

	old, target, count := step.Find(text)
	if step.Kind == jsonpath.Element && step.Index > count {
		return nil, fmt.Errorf("%w: %s has length %d", ErrRange, steps[:depth].AppendTo([]byte("ext")), count)
	}
	inner, err := withValueAt(old, steps, depth+1, value)
	if err != nil {
		return nil, err
	}
	if old == nil {
		return rawjson.Add(text, step.Key, inner), nil
	}
	return rawjson.Rewrite(text, func(index int, key, item []byte) []byte {
		switch {
		case index == target:
			return inner
		case step.Matches(index, key):
			// A reader that takes the first of two keys must not find the old value.
			return withoutValueAt(item, steps[depth+1:])
		}
		return item
	}), nil
}

// withoutValueAt returns text without whatever steps lead to.
func withoutValueAt(text []byte, steps jsonpath.Path) []byte {
	if len(steps) == 0 {
		return nil
	}
	return rawjson.Rewrite(text, func(index int, key, item []byte) []byte {
		if steps[0].Matches(index, key) {
			return withoutValueAt(item, steps[1:])
		}
		return item
	})
}
