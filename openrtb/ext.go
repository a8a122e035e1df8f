package openrtb

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// GetExt returns the text of the value at path inside ext, or nil if there is
// none. The result is a slice of ext, and getting it does not allocate.
//
// A path is written as in errors: keys joined by dots, with array indexes and
// awkward keys in brackets, as in `prebid.bidders[0]["example.com"]`. Keys match
// in their exact letter case, and of two equal keys the last counts.
//
// It is an error if the path or ext is malformed.
func GetExt(ext json.RawMessage, path string) (json.RawMessage, error) {
	var buf [usualPathSteps]pathStep
	steps, err := checkEdit(buf[:0], ext, path)
	if err != nil {
		return nil, err
	}
	return valueAt(ext, steps), nil
}

// SetExt returns a copy of ext that has value at path (see [GetExt]). Every other
// member keeps its text and its place, and ext is not written to.
//
// The value is encoded by encoding/json, but a json.RawMessage is taken as it
// is. Missing objects on the way are created, and the index one past the end of
// an array appends. A value of another type on the way is an [ErrType], and a
// higher index an [ErrRange]. With any error the result is ext itself.
func SetExt(ext json.RawMessage, path string, value any) (json.RawMessage, error) {
	var buf [usualPathSteps]pathStep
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
	var buf [usualPathSteps]pathStep
	steps, err := checkEdit(buf[:0], ext, path)
	if err != nil {
		return ext, err
	}
	return withoutValueAt(ext, steps, false), nil
}

// checkEdit appends the steps of path to steps, if both path and ext are sound.
func checkEdit(steps []pathStep, ext []byte, path string) ([]pathStep, error) {
	steps, err := appendPathSteps(steps, path)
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

func valueAt(text []byte, steps []pathStep) []byte {
	for _, step := range steps {
		text, _, _ = step.find(text)
	}
	return text
}

// withValueAt returns text, the value that steps[:depth] lead to, with value at
// the end of the remaining steps.
func withValueAt(text []byte, steps []pathStep, depth int, value []byte) ([]byte, error) {
	if depth == len(steps) {
		return value, nil
	}
	step := steps[depth]
	want, blank := rawjson.Object, "{}"
	if step.isIndex {
		want, blank = rawjson.Array, "[]"
	}
	switch found := rawjson.KindOf(text); {
	case found == want:
	case len(text) == 0, found == rawjson.Null, found == rawjson.Array && rawjson.Empty(text):
		text = []byte(blank)
	default:
		return nil, fmt.Errorf("%w: %s is %v, not %v", ErrType, formatPath("ext", steps[:depth]), found, want)
	}

	old, target, count := step.find(text)
	if step.isIndex && step.index > count {
		return nil, fmt.Errorf("%w: %s has length %d", ErrRange, formatPath("ext", steps[:depth]), count)
	}
	inner, err := withValueAt(old, steps, depth+1, value)
	if err != nil {
		return nil, err
	}
	if old == nil {
		return rawjson.Add(text, step.key, inner), nil
	}
	return rawjson.Rewrite(text, func(index int, key, item []byte) []byte {
		switch {
		case index == target:
			return inner
		case step.matches(index, key):
			// A reader that takes the first of two keys must not find the old value.
			return withoutValueAt(item, steps[depth+1:], false)
		}
		return item
	}), nil
}

// withoutValueAt returns text without whatever steps lead to. With prune, a
// container that this leaves empty goes too, so the result may be nil.
func withoutValueAt(text []byte, steps []pathStep, prune bool) []byte {
	if len(steps) == 0 {
		return nil
	}
	out := rawjson.Rewrite(text, func(index int, key, item []byte) []byte {
		if steps[0].matches(index, key) {
			return withoutValueAt(item, steps[1:], prune)
		}
		return item
	})
	if prune && len(out) < len(text) && rawjson.Empty(out) {
		return nil
	}
	return out
}
