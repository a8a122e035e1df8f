package openrtb

import (
	"fmt"

	"github.com/rtbench/rtbench/internal/jsonpath"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/jsonrt"
)

// Conversion edits an ext by building it anew in reused memory. Unlike SetExt and
// DeleteExt it takes every spelling of a key, and removes what it leaves empty.

// without returns a valid ext less the value at place, or nil if that was all of it.
func (c *converter) without(ext []byte, place *legacyPlace) []byte {
	var found bool
	switch c.edited, found = appendWithout(c.edited[:0], ext, place.steps); {
	case !found:
		return ext
	case len(c.edited) == 0:
		return nil
	}
	return c.memory.raw(c.edited)
}

// appendWithout appends nothing in the place of an object that has no members left.
func appendWithout(dst, object []byte, steps jsonpath.Path) (_ []byte, found bool) {
	start := len(dst)
	for it := rawjson.Members(object); it.Next(); {
		member := len(dst)
		dst = append(append(dst, ','), object[it.Start:it.ValueStart]...)
		value, inside := len(dst), false
		if rawjson.EqualFold(it.Key(), steps[0].Key) {
			if inside = len(steps) == 1; !inside {
				dst, inside = appendWithout(dst, it.Value(), steps[1:])
			}
		}
		switch found = found || inside; {
		case !inside:
			dst = append(dst[:value], it.Value()...)
		case len(dst) == value:
			dst = dst[:member]
		}
	}
	if len(dst) == start {
		return dst, found
	}
	return jsonrt.CloseObject(dst, start), found
}

// with returns a valid ext with value at place. With an error it returns ext itself.
func (c *converter) with(ext []byte, place *legacyPlace, value []byte) (_ []byte, err error) {
	if c.edited, err = appendWith(c.edited[:0], ext, place.steps, value); err != nil {
		return ext, fmt.Errorf("openrtb: write %s: %w", place, err)
	}
	return c.memory.raw(c.edited), nil
}

func appendWith(dst, object []byte, steps jsonpath.Path, value []byte) (_ []byte, err error) {
	if len(steps) == 0 {
		return append(dst, value...), nil
	}
	switch kind := rawjson.KindOf(object); {
	case kind == rawjson.Object, kind == rawjson.Null, len(object) == 0, kind == rawjson.Array && rawjson.Empty(object):
	default:
		return dst, fmt.Errorf("%w: the value that should hold %q is %v, not an object", ErrType, steps[0].Key, kind)
	}
	start, written := len(dst), false
	for it := rawjson.Members(object); it.Next() && err == nil; {
		switch {
		case !rawjson.EqualFold(it.Key(), steps[0].Key):
			dst = append(append(dst, ','), object[it.Start:it.End]...)
		case len(steps) > 1:
			dst = append(append(dst, ','), object[it.Start:it.ValueStart]...)
			dst, err = appendWith(dst, it.Value(), steps[1:], value)
			written = true
		}
	}
	if !written {
		dst = append(rawjson.AppendString(append(dst, ','), steps[0].Key), ':')
		dst, err = appendWith(dst, nil, steps[1:], value)
	}
	return jsonrt.CloseObject(dst, start), err
}
